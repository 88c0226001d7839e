#include "scenario/step_reader.hpp"

#include <algorithm>

namespace loopsim {
namespace {

std::optional<NameKind> kind_made_by(Op op) {
  switch (op) {
    case Op::SetTimeout:
    case Op::SetInterval:
      return NameKind::Timer;
    case Op::SetImmediate:
      return NameKind::Immediate;
    case Op::Listen:
      return NameKind::Server;
    case Op::Connect:
      return NameKind::Socket;
    case Op::NewPromise:
      return NameKind::Deferred;
    default:
      return gives_promise(op) ? std::optional(NameKind::Promise) : std::nullopt;
  }
}

bool is_file_op(Op op) { return op >= Op::ReadFile && op <= Op::WriteFileSync; }

bool takes_handle(Op op) {
  return (op >= Op::SetTimeout && op <= Op::SetImmediate) || (op >= Op::ReadFile && op <= Op::Stat) ||
         (op >= Op::Work && op <= Op::Connect) || op == Op::Close;
}

bool is_link(Key key) { return (key >= Key::Fulfilled && key <= Key::Finally) || key >= Key::OnConnection; }

}  // namespace

Latency read_latency(JsonValue value) {
  const auto duration = [](JsonValue ms) { return from_ms(read_number(ms, Key::Duration)); };
  if (value.is(JsonType::Number)) return {duration(value), duration(value)};
  if (!value.is(JsonType::Array) || value.size() != 2) value.refuse_type("a number of milliseconds, or [low, high]");
  const Latency range{duration(*value.begin()), duration(*++value.begin())};
  if (range.low > range.high) value.refuse("this range runs backwards; write [low, high]");
  return range;
}

void StepReader::read(JsonValue scenario) {
  if (const std::optional<JsonValue> files = scenario.find("files")) read_files(*files);
  if (const std::optional<JsonValue> callbacks = scenario.find("callbacks")) read_callbacks(*callbacks);
  script_.main = add_body(read_list(scenario.at("main"), kNone, kNone));
  for (const auto& [value, op] : name_uses_) check_name(value, op);
  for (const JsonValue path : read_paths_) check_path(path);
}

Body StepReader::read_list(JsonValue steps, Index parent, Index within) {
  if (!steps.is(JsonType::Array)) steps.refuse_type("a list of steps");
  List list{parent, within, kNone, {}};
  for (const JsonValue step : steps) read_step(step, list);
  return std::move(list.body);
}

Index StepReader::read_callback(JsonValue value, Index site) {
  if (value.is(JsonType::String)) return find_callback(value, site);
  Body body = read_list(value, site, kNone);
  return body.first == kNone ? kNone : add_body(std::move(body));
}

void StepReader::read_step(JsonValue value, List& list) {
  if (!value.is(JsonType::String) && !value.is(JsonType::Object)) {
    value.refuse_type(R"(a step: an object with an "op", or a string to print)");
  }
  Step step;
  if (value.is(JsonType::Object)) step.op = read_op(value);
  step.site = add_site(value, {{}, list.parent, ++list.body.size, kNone, kNone, list.within, step.op});
  if (value.is(JsonType::String)) {
    step.text = add_text(value.string(), "\n");
  } else {
    read_members(value, step, list);
  }
  if (step.op == Op::Await) read_awaited(value, step.site, list);
  append(step, list);
}

void StepReader::read_awaited(JsonValue await, Index site, List& list) {
  list.body.is_async = true;
  const std::optional<JsonValue> value = await.find("for");
  if (!value) return;
  if (await.find("of")) value->refuse_key(R"(await takes "of" or "for", not both)");
  Step step;
  step.op = read_op(value->object());
  step.is_awaited = true;
  if (!is_awaitable(step.op)) {
    value->refuse("await cannot wait for " + std::string(shape_of(step.op).name) +
                  ", only for a step that gives a promise or calls back once");
  }
  if (const std::optional<JsonValue> then = value->find("then"); then && !gives_promise(step.op)) {
    then->refuse_key(R"(an awaited step has no "then"; put those steps after the await)");
  }
  step.site = add_site(*value, {{}, site, 1, kNone, kNone, kNone, step.op});
  read_members(*value, step, list);
  append(step, list);
}

void StepReader::read_members(JsonValue object, Step& step, List& list) {
  const Shape& shape = shape_of(step.op);
  check_keys(object, shape);
  if (step.op == Op::Exit) step.times = kNone;
  if (step.op == Op::AtMost) step.slot = script_.counters++;
  if (takes_handle(step.op)) step.slot = script_.handle_slots++;
  if (is_file_op(step.op)) read_file_step(object, step);
  for (const JsonValue member : object) read_member(member, key_of(member, shape), step, list);

  std::vector<Link> links;
  read_links(object, shape, step.site, 0, links);
  if (const std::optional<JsonValue> chain = object.find("chain")) {
    Index ordinal = 0;
    for (const JsonValue link : chain->array()) {
      check_keys(link, link_shape());
      read_links(link, link_shape(), step.site, ++ordinal, links);
    }
  }
  step.links = {static_cast<Index>(script_.links.size()), static_cast<Index>(links.size())};
  script_.links.insert(script_.links.end(), links.begin(), links.end());
}

void StepReader::read_member(JsonValue member, Key key, Step& step, List& list) {
  switch (key) {
    case Key::Text:
      step.text = add_text(member.string(), "\n");
      break;
    case Key::Print:
    case Key::Message:
      step.text = add_text(member.string());
      break;
    case Key::Duration:
    case Key::Delay:
      step.ms = read_number(member, key);
      break;
    case Key::Latency:
      step.latency = read_latency(member);
      break;
    case Key::Times:
    case Key::Code:
      step.times = static_cast<Index>(read_number(member, key));
      break;
    case Key::Then:
    case Key::Body:
      step.body = read_callback(member, step.site);
      break;
    case Key::Callback:
      step.body = find_callback(member, step.site);
      break;
    case Key::Block: {
      Body block = read_list(member, step.site, kNone);
      list.body.is_async |= block.is_async;
      step.body = add_body(std::move(block));
      break;
    }
    case Key::As:
      step.as = script_.sites[step.site].name = bind(member, kind_made_by(step.op).value_or(NameKind::Promise));
      break;
    case Key::Socket:
      step.target = bind(member, NameKind::Socket);
      break;
    case Key::Handle:
    case Key::Of:
    case Key::To:
      step.target = name_index(member);
      name_uses_.emplace_back(member, step.op);
      break;
    case Key::Event:
      step.event = read_event(member);
      break;
    case Key::Once:
      step.once = member.boolean();
      break;
    default:  // Links, files and awaited steps have readers of their own.
      break;
  }
}

/// In the order of the shape, so that the order of an object's members never matters.
void StepReader::read_links(JsonValue object, const Shape& shape, Index parent, Index ordinal,
                            std::vector<Link>& links) {
  for (const Key key : shape.optional) {
    const std::optional<JsonValue> member = is_link(key) ? object.find(field_of(key).name) : std::nullopt;
    if (!member) continue;
    Site site = script_.sites[parent];
    site = {{}, parent, ordinal, kNone, site.name, kNone, site.op, key};
    const Index index = add_site(ordinal == 0 && key == Key::Fulfilled ? object : *member, site);
    links.push_back({key, read_callback(*member, index), index});
  }
}

void StepReader::append(Step step, List& list) {
  const auto index = static_cast<Index>(script_.steps.size());
  (list.last == kNone ? list.body.first : script_.steps[list.last].next) = index;
  list.last = index;
  script_.steps.push_back(step);
}

Index StepReader::add_body(Body body) {
  script_.bodies.push_back(std::move(body));
  return static_cast<Index>(script_.bodies.size() - 1);
}

Index StepReader::add_site(JsonValue value, Site site) {
  site.place = value.place();
  script_.sites.push_back(site);
  return static_cast<Index>(script_.sites.size() - 1);
}

Extent StepReader::add_text(std::string_view text, std::string_view ending) {
  const Extent extent{static_cast<Index>(script_.texts.size()), static_cast<Index>(text.size() + ending.size())};
  (script_.texts += text) += ending;
  return extent;
}

}  // namespace loopsim

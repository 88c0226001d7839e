// The part of StepReader that deals in names: of callbacks, of handles and promises, and of files.

#include <algorithm>
#include <array>

#include "scenario/step_reader.hpp"

namespace loopsim {
namespace {

constexpr std::string_view kDefaultPath = "file.txt";
constexpr std::string_view kDefaultText = "text";

std::string_view describe(NameKind kind) {
  constexpr std::array<std::string_view, 6> kKinds{"a timer",  "an immediate", "a server",
                                                   "a socket", "a promise",    "a promise from newPromise"};
  return kKinds[static_cast<std::size_t>(kind)];
}

bool can_use(Op op, NameKind kind) {
  switch (op) {
    case Op::Clear:
      return kind <= NameKind::Immediate;
    case Op::Ref:
    case Op::Unref:
      return kind <= NameKind::Socket;
    case Op::Refresh:
      return kind == NameKind::Timer;
    case Op::Connect:
      return kind == NameKind::Server;
    case Op::Write:
    case Op::End:
      return kind == NameKind::Socket;
    case Op::Close:
      return kind == NameKind::Server || kind == NameKind::Socket;
    case Op::Resolve:
    case Op::Reject:
      return kind == NameKind::Deferred;
    default:
      return kind >= NameKind::Promise;
  }
}

bool is_name(std::string_view text) {
  const auto characters = std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
  return characters > 0 && static_cast<std::size_t>(characters) <= kLongestName;
}

const std::string& name_rule() {
  static const std::string rule = "a name of 1 to " + std::to_string(kLongestName) + " characters";
  return rule;
}

/// The translation to JavaScript really writes these files, so none may lie outside its folder.
bool is_path(std::string_view text) {
  constexpr std::size_t kLongestFileName = 255;
  return is_name(text) && text.size() <= kLongestFileName && text != "." && text != ".." &&
         text.find_first_of(std::string_view("/\\\0", 3)) == std::string_view::npos;
}

/// Tries the names in the order in which they were met, so that a message is the same everywhere.
std::string suggest(std::string_view word, const std::unordered_map<std::string_view, Index>& known) {
  std::vector<std::string_view> candidates;
  for (const auto& entry : known) {
    if (entry.first != word) candidates.push_back(entry.first);
  }
  std::ranges::sort(candidates, {}, [&known](std::string_view text) { return known.at(text); });
  return suggestion(word, candidates);
}

FileOp file_op_of(Op op) {
  if (op == Op::Stat) return FileOp::Stat;
  return op == Op::ReadFile || op == Op::ReadFileSync ? FileOp::ReadFile : FileOp::WriteFile;
}

}  // namespace

void StepReader::read_callbacks(JsonValue callbacks) {
  for (const JsonValue member : callbacks.object()) {
    if (!is_name(member.key())) member.refuse_key("a callback needs " + name_rule());
    callbacks_.emplace(member.key(), add_body({}));
  }
  for (const JsonValue member : callbacks) {
    const Index index = callbacks_.at(member.key());
    Body body = read_list(member, kNone, index);
    body.name = member.key();
    script_.bodies[index] = std::move(body);
  }
}

Index StepReader::find_callback(JsonValue name, Index site) {
  const auto found = callbacks_.find(name.string());
  if (found == callbacks_.end()) {
    std::string hint = suggest(name.string(), callbacks_);
    if (hint.empty() && name.key() != "callback") hint = "; to print it, put it in a list";
    name.refuse(R"("callbacks" has none named )" + quote_briefly(name.string()) + hint);
  }
  return script_.sites[site].label = found->second;
}

Index StepReader::name_index(JsonValue value) {
  if (!is_name(value.string())) value.refuse_type(name_rule());
  const auto [entry, is_new] = names_.emplace(value.string(), static_cast<Index>(names_.size()));
  if (is_new) script_.names.push_back({std::string(value.string()), {}, false});
  return entry->second;
}

Index StepReader::bind(JsonValue value, NameKind kind) {
  const Index index = name_index(value);
  Name& name = script_.names[index];
  if (name.kind && name.kind != kind) {
    value.refuse(json_quote(name.text) + " already names " + std::string(describe(*name.kind)) +
                 ", so it cannot name " + std::string(describe(kind)));
  }
  name.kind = kind;
  return index;
}

void StepReader::check_name(JsonValue value, Op op) {
  Name& name = script_.names[names_.at(value.string())];
  if (!name.kind) value.refuse(R"(no step has "as": )" + json_quote(name.text) + suggest(name.text, names_));
  if (!can_use(op, *name.kind)) {
    value.refuse(std::string(shape_of(op).name) + " does not work on " + json_quote(name.text) + ", which is " +
                 std::string(describe(*name.kind)));
  }
  name.is_used = true;
}

void StepReader::add_file(std::string_view path, InitialFile file) {
  file.path = path;
  if (paths_.emplace(path, static_cast<Index>(paths_.size())).second) script_.files.push_back(std::move(file));
}

void StepReader::read_files(JsonValue files) {
  for (const JsonValue member : files.object()) {
    if (!is_path(member.key())) member.refuse_key("a file needs " + name_rule() + ", with no folder");
    InitialFile file;
    file.exists = !member.is(JsonType::Null);
    if (member.is(JsonType::String)) {
      file.text = member.string();
    } else if (member.is(JsonType::Number)) {
      file.zeros = static_cast<std::uint64_t>(member.integer(0, kLargestFileBytes));
    } else if (file.exists) {
      member.refuse_type("a text, a size in bytes, or null");
    }
    add_file(member.key(), std::move(file));
  }
}

void StepReader::read_file_step(JsonValue object, Step& step) {
  FileCall call;
  call.op = file_op_of(step.op);
  const std::optional<JsonValue> value = object.find("path");
  const std::string_view path = value ? value->string() : kDefaultPath;
  if (value && !is_path(path)) value->refuse_type(name_rule() + ", with no folder");
  call.path = path;
  if (path == kDefaultPath) add_file(path, {{}, true, std::string(kDefaultText)});
  if (call.op == FileOp::WriteFile) {
    const std::optional<JsonValue> data = object.find("data");
    call.data = Bytes(std::string(data ? data->string() : kDefaultText));
    call.flags = step.op == Op::AppendFile ? kAppendFlags : kWriteFlags;
    add_file(path, {});
  } else if (value) {
    read_paths_.push_back(*value);
  }
  step.file = static_cast<Index>(script_.file_steps.size());
  script_.file_steps.push_back({std::make_shared<const FileCall>(std::move(call)), object.find("print").has_value()});
}

/// A missing file answers at once, whatever its latency, so a slip here would quietly change the order.
void StepReader::check_path(JsonValue value) const {
  if (paths_.contains(value.string())) return;
  const std::string hint = suggest(value.string(), paths_);
  value.refuse("no step writes " + json_quote(value.string()) + R"(, and "files" does not list it)" +
               (hint.empty() ? "; list it with a text, or with null if it is meant to be missing" : hint));
}

}  // namespace loopsim

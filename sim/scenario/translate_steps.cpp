// The JavaScript for each op.

#include "base/error.hpp"
#include "scenario/translator.hpp"

namespace loopsim {

void Translator::write_statement(const Step& step) {
  const std::string times = std::to_string(step.times);
  const double rounds = rounds_;
  if (step.op == Op::Repeat) {
    out_ += "for (let round = 0; round < " + times + "; round++) ";
    rounds_ *= step.times;
  } else if (step.op == Op::AtMost) {
    out_ += "if (count" + std::to_string(step.slot) + "++ < " + times + ") ";
  } else if (step.op == Op::IfSooner) {
    has_clock_ = true;
    out_ += "if (";
    write_helper("now");
    out_ += ") - start < " + json_number(step.ms) + ") ";
  } else {
    const bool needs_promise = step.is_awaited && !gives_promise(step.op);
    if (step.is_awaited) out_ += needs_promise ? "await new Promise((resolve) => " : "await (";
    write_expression(step);
    out_ += step.is_awaited ? ");" : ";";
    return;
  }
  write_block(step.body);
  rounds_ = rounds;
}

void Translator::write_expression(const Step& step) {
  if (step.as != kNone && step.op != Op::Listen && step.op != Op::Connect) out_ += variable(step.as) + " = ";
  const std::string target = step.target == kNone ? "" : variable(step.target);
  const std::string_view text = script_.text_of(step);
  switch (step.op) {
    case Op::Print:
      write_helper("print");
      out_ += literal(text.substr(0, text.size() - 1)) + ')';
      break;
    case Op::Busy:
      write_helper("busy");
      out_ += json_number(step.ms) + ')';
      break;
    case Op::Clear:
      out_ += (script_.names[step.target].kind == NameKind::Timer ? "clearTimeout(" : "clearImmediate(") + target + ')';
      break;
    case Op::Ref:
    case Op::Unref:
    case Op::Refresh:
      out_ += target + '.' + std::string(shape_of(step.op).name) + "()";
      break;
    case Op::NewPromise:
      write_helper("withResolvers");
      out_ += ')';
      break;
    case Op::Resolve:
      out_ += "if (" + target + ") " + target + ".fulfil()";
      break;
    case Op::Promise:
    case Op::Reject:
    case Op::Async:
      write_promise(step);
      break;
    case Op::Await:
      out_ += "await " + (target.empty() ? "null" : target);
      break;
    case Op::Throw:
      out_ += "throw new Error(" + literal(text) + ')';
      break;
    case Op::Exit:
      out_ += "process.exit(" + (step.times == kNone ? "" : std::to_string(step.times)) + ')';
      break;
    case Op::Call:
      out_ += function_name(step.body) + "()";
      break;
    case Op::StartClock:
      has_clock_ = true;
      out_ += "start = ";
      write_helper("now");
      out_ += ')';
      break;
    default:
      if (step.file != kNone) return write_file_call(step);
      if (step.op >= Op::Incoming && step.op <= Op::Close) return write_socket_call(step);
      write_call(step);
  }
}

/// The ops that are one call with a callback.
void Translator::write_call(const Step& step) {
  const bool is_counted = step.op == Op::SetInterval && step.times > 0;
  if (step.op == Op::On) {
    out_ += (step.once ? "process.once(" : "process.on(") +
            literal(event_names()[static_cast<std::size_t>(step.event)]) + ", ";
  } else if (step.op == Op::Work && step.latency && step.latency->declared()) {
    slow_jobs_ += rounds_;
    write_helper("inPool");
    write_latency(*step.latency);
  } else if (step.op == Op::Work) {
    helpers_.insert("crypto");
    out_ += "crypto.pbkdf2('', '', 1, 8, 'sha1', ";
  } else if (step.op == Op::QueueMicrotask || is_counted) {
    write_helper(is_counted ? "setIntervalTimes" : "microtask");
  } else {
    out_ += (step.op == Op::NextTick ? "process." : "") + std::string(shape_of(step.op).name) + '(';
  }
  write_callback(step);
  if (step.op == Op::SetTimeout || step.op == Op::SetInterval) out_ += ", " + json_number(step.ms);
  if (is_counted) out_ += ", " + std::to_string(step.times);
  out_ += ')';
}

void Translator::write_promise(const Step& step) {
  const std::string target = step.target == kNone ? "" : variable(step.target);
  const std::string error = "new Error(" + literal(script_.text_of(step)) + "))";
  if (step.op == Op::Promise) {
    out_ += "Promise.resolve(" + target + ')';
  } else if (step.op == Op::Reject && target.empty()) {
    out_ += "Promise.reject(" + error;
  } else if (step.op == Op::Reject) {
    write_helper("rejectWith");
    out_ += target + ", " + error;
  } else if (step.body == kNone || script_.bodies[step.body].name.empty()) {
    out_ += "(async () => ";
    write_block(step.body);
    out_ += ")()";
  } else {
    const std::string call = function_name(step.body) + "()";
    out_ += script_.bodies[step.body].is_async ? call : "(async () => " + call + ")()";
  }
  for (const Link& link : script_.links_of(step)) {
    out_ += '.' + std::string(field_of(link.key).name) + '(';
    write_function(link.body);
    out_ += ')';
  }
}

void Translator::write_file_call(const Step& step) {
  const FileStep& file = script_.file_steps[step.file];
  const Latency latency = step.latency.value_or(scenario_.disk_latency.value_or(Latency{}));
  const bool writes = file.call->op == FileOp::WriteFile;
  helpers_.insert({"fs", "pathOf"});
  const std::string arguments =
      "pathOf(" + literal(file.call->path) + ')' + (writes ? ", " + literal(file.call->data.text()) : "");
  const std::string plain = "fs." + std::string(shape_of(step.op).name) + '(' + arguments;
  if (step.op == Op::ReadFileSync || step.op == Op::WriteFileSync) {
    if (latency.declared()) {
      // A missing file fails before the slow read.
      if (!writes) out_ += "if (fs.existsSync(" + arguments + ")) ";
      write_helper("busy");
      write_latency(latency, ");");
      new_line();
    }
    write_helper("attempt");
    out_ += "() => " + plain + "), ";
  } else if (latency.declared()) {
    slow_jobs_ += rounds_;
    write_helper(writes ? "slowWriteFile" : step.op == Op::Stat ? "slowStat" : "slowReadFile");
    out_ += arguments + (!writes ? ", " : step.op == Op::AppendFile ? ", 'a', " : ", 'w', ");
    write_latency(latency);
  } else {
    out_ += plain + ", ";
  }
  if (file.prints) {
    write_helper("printing");
    out_ += literal(script_.text_of(step)) + ", ";
  }
  write_callback(step);
  out_ += file.prints ? "))" : ")";
}

void Translator::write_socket_call(const Step& step) {
  const Latency latency = step.latency.value_or(scenario_.net_latency.value_or(Latency{}));
  const bool is_brief = step.op == Op::Pending || (step.op == Op::Close && step.target == kNone);
  if (latency.declared() && step.op != Op::Incoming && !is_brief) {
    const Place place = script_.sites[step.site].place;
    throw InputError(script_.file + ":" + std::to_string(place.line) + ":" + std::to_string(place.column) +
                     ": a real loopback socket cannot be given a latency, so this step has no translation");
  }
  if (is_brief) {
    write_helper("failToConnect");
    out_ += step.op == Op::Pending ? ").on('error', " : ").destroy().on('close', ";
  } else if (step.op == Op::Incoming) {
    write_helper("incoming");
    write_latency(latency);
  } else if (step.op == Op::Listen || step.op == Op::Connect) {
    write_helper(shape_of(step.op).name);
    if (step.op == Op::Connect) out_ += variable(step.target) + ".port, ";
    write_naming_callback(step.as, step.body);
    std::span<const Link> links = script_.links_of(step);
    if (step.op == Op::Listen) {
      const bool accepts = !links.empty() && links.front().key == Key::OnConnection;
      out_ += ", ";
      write_naming_callback(step.target, accepts ? links.front().body : kNone);
      links = links.subspan(accepts ? 1 : 0);
    }
    out_ += ", {";
    for (const Link& link : links) {
      out_ += (&link == links.data() ? " " : ", ") + std::string(field_of(link.key).name) + ": ";
      write_function(link.body);
    }
    out_ += links.empty() ? "})" : " })";
    return;
  } else {
    const bool is_server = script_.names[step.target].kind == NameKind::Server;
    write_helper(step.op == Op::Write ? "writeSocket"
                 : step.op == Op::End ? "endSocket"
                 : is_server          ? "closeServer"
                                      : "closeSocket");
    out_ += variable(step.target) + ", ";
  }
  write_callback(step);
  out_ += ')';
}

void Translator::write_latency(const Latency& latency, std::string_view after) {
  if (latency.low != latency.high) {
    write_helper("between");
    out_ += json_number(to_ms(latency.low)) + ", ";
  }
  out_ += json_number(to_ms(latency.high)) + (latency.low != latency.high ? ")" : "");
  out_ += after;
}

}  // namespace loopsim

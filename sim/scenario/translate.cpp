// The outline of a translation, its functions and its names.

#include <algorithm>
#include <utility>

#include "loop/settings.hpp"
#include "scenario/translate_helpers.hpp"
#include "scenario/translator.hpp"

namespace loopsim {
namespace {

/// Deeper than this, indentation would only make the text grow with the square of the nesting.
constexpr std::size_t kDeepestIndent = 20;

std::string identifier(std::string_view name, Index index) {
  const auto is_letter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
  const auto is_plain = [&](char letter) { return is_letter(letter) || (letter >= '0' && letter <= '9'); };
  return is_letter(name.front()) && std::ranges::all_of(name, is_plain) ? std::string(name)
                                                                        : "_" + std::to_string(index);
}

}  // namespace

std::string to_javascript(const Scenario& scenario) { return Translator(scenario).translate(); }

std::string Translator::translate() {
  for (Index body = 0; body < script_.bodies.size(); ++body) {
    if (script_.bodies[body].name.empty()) continue;
    out_ += script_.bodies[body].is_async ? "async function " : "function ";
    out_ += function_name(body) + "() ";
    write_block(body);
    out_ += "\n\n";
  }
  if (script_.bodies[script_.main].is_async && !script_.is_module) {
    out_ += '(';
    write_function(script_.main);
    out_ += ")();";
  } else {
    out_ += "// main";
    write_list(script_.main);
  }
  const std::string declared = declarations();

  std::string head = "// Translated by loopsim from " + literal(script_.file) + ".\n";
  if (scenario_.pool_size) head += "// Run it with UV_THREADPOOL_SIZE=" + std::to_string(*scenario_.pool_size) + ".\n";
  head += script_.is_module
              ? "import { createRequire } from 'module';\n\nconst require = createRequire(import.meta.url);\n\n"
              : "'use strict';\n\n";
  return head + define_helpers(helpers_) + declared + (declared.empty() ? "" : "\n") + out_ + '\n';
}

std::string Translator::declarations() {
  std::string text;
  if (slow_jobs_ >= scenario_.pool_size.value_or(kDefaultPoolSize)) text += "pool.canFill = true;\n";
  if (!script_.files.empty()) {
    helpers_.insert("prepareFiles");
    text += "prepareFiles([\n";
    for (const InitialFile& file : script_.files) {
      const std::string data = file.zeros > 0 ? "Buffer.alloc(" + std::to_string(file.zeros) + ")" : literal(file.text);
      text += "  [" + literal(file.path) + ", " + (file.exists ? data : "null") + "],\n";
    }
    text += "]);\n";
  }
  for (Index name = 0; name < script_.names.size(); ++name) text += "let " + variable(name) + ";\n";
  for (Index counter = 0; counter < script_.counters; ++counter) {
    text += "let count" + std::to_string(counter) + " = 0;\n";
  }
  if (has_clock_) text += "let start = -Infinity;\n";
  return text;
}

void Translator::write_list(Index body) {
  for (Index at = script_.bodies[body].first; at != kNone; at = script_.steps[at].next) {
    new_line();
    write_statement(script_.steps[at]);
    if (script_.steps[at].is_awaited) at = script_.steps[at].next;
  }
}

void Translator::write_block(Index body) {
  out_ += '{';
  if (body != kNone && script_.bodies[body].first != kNone) {
    ++depth_;
    write_list(body);
    --depth_;
    new_line();
  }
  out_ += '}';
}

void Translator::write_function(Index body) {
  if (body != kNone && !script_.bodies[body].name.empty()) {
    out_ += function_name(body);
    return;
  }
  out_ += body != kNone && script_.bodies[body].is_async ? "async () => " : "() => ";
  write_block(body);
}

void Translator::write_callback(const Step& step) {
  if (step.is_awaited) {
    out_ += "resolve";
  } else {
    write_function(step.body);
  }
}

void Translator::write_naming_callback(Index name, Index body) {
  if (name == kNone) {
    write_function(body);
    return;
  }
  out_ += "(opened) => {";
  ++depth_;
  new_line();
  out_ += variable(name) + " = opened;";
  if (body != kNone && script_.bodies[body].name.empty() && !script_.bodies[body].is_async) {
    write_list(body);
  } else if (body != kNone) {
    new_line();
    out_ += '(';
    write_function(body);
    out_ += ")();";
  }
  --depth_;
  new_line();
  out_ += '}';
}

void Translator::new_line() { (out_ += '\n').append(2 * std::min(depth_, kDeepestIndent), ' '); }

void Translator::write_helper(std::string_view name) {
  helpers_.insert(name);
  (out_ += name) += '(';
}

/// The dollar signs keep the user's names apart from JavaScript's, the helpers' and one another.
std::string Translator::variable(Index name) const { return '$' + identifier(script_.names[name].text, name); }
std::string Translator::function_name(Index body) const { return identifier(script_.bodies[body].name, body) + '$'; }

/// JavaScript, unlike JSON, ends a comment at these two separators.
std::string Translator::literal(std::string_view text) {
  const std::string quoted = json_quote(text);
  std::string safe;
  for (std::string_view rest = quoted; !rest.empty();) {
    const bool is_separator = rest.starts_with("\u2028") || rest.starts_with("\u2029");
    safe += !is_separator ? rest.substr(0, 1) : rest.starts_with("\u2028") ? "\\u2028" : "\\u2029";
    rest.remove_prefix(is_separator ? 3 : 1);
  }
  return safe;
}

}  // namespace loopsim

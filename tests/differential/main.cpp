// Holds generated scenarios against real Node and against their translations. docs/accuracy.md says how to use it.

#include <iostream>
#include <iterator>
#include <map>
#include <span>

#include "base/error.hpp"
#include "compare.hpp"
#include "generator.hpp"
#include "shrink.hpp"

namespace loopsim {
namespace {

constexpr std::uint64_t kMostPassedOver = 100'000;

class Arguments {
 public:
  explicit Arguments(std::span<char*> words) {
    for (const std::string word : words) {
      const std::size_t sign = word.find('=');
      const auto setting = values_.find(word.substr(0, sign));
      if (sign == std::string::npos || setting == values_.end()) throw InputError(word + " is none of" + all());
      setting->second = word.substr(sign + 1);
    }
  }

  [[nodiscard]] const std::string& text(const std::string& name) const { return values_.at(name); }
  [[nodiscard]] std::uint64_t number(const std::string& name) const {
    const std::string& value = text(name);
    if (value.empty() || value.find_first_not_of("0123456789") != std::string::npos) {
      throw InputError(name + " takes a whole number");
    }
    return std::stoull(value);
  }

 private:
  [[nodiscard]] std::string all() const {
    std::string text;
    for (const auto& [name, value] : values_) text.append(" ").append(name).append("=").append(value);
    return text;
  }

  std::map<std::string, std::string> values_{
      {"runtime", "node"}, {"first", "1"}, {"count", "100"}, {"scenario", ""},       {"plain", "1"},  {"paused", "2"},
      {"steered", "1"},    {"tries", "4"}, {"faster", "1"},  {"translations", "20"}, {"shrink", "0"}, {"with", ""},
  };
};

class Batch {
 public:
  explicit Batch(const Arguments& arguments)
      : arguments_(arguments), runtime_(probe_runtime(arguments.text("runtime"))) {
    effort_.real.plain_runs = arguments.number("plain");
    effort_.real.paused_runs = arguments.number("paused");
    effort_.real.tries = arguments.number("tries");
    effort_.real.timeout = 120'000 * kMillisecond;
    effort_.real.max_runs = UINT64_MAX;
    effort_.real.faster_machine = arguments.number("faster") != 0;
    effort_.steered_outcomes = arguments.number("steered");
  }

  bool run() {
    std::uint64_t seed = arguments_.number("first");
    if (arguments_.text("scenario") == "-") {
      test({std::istreambuf_iterator<char>(std::cin), {}}, seed);
    } else {
      for (std::uint64_t passed_over = 0; programs_ < arguments_.number("count"); ++seed) {
        if (passed_over > kMostPassedOver) throw InputError("no program has the text " + arguments_.text("with"));
        const std::string text = generate_scenario(seed, Mix::RealNode);
        const bool has_text = text.find(arguments_.text("with")) != std::string::npos;
        passed_over = has_text ? 0 : passed_over + 1;
        if (has_text) test(text, seed);
      }
    }
    std::cout << programs_ << " programs on Node " << runtime_.version << " (" << unsupported_count_
              << " ES modules unsupported), " << incomplete_count_ << " incomplete searches, " << outcomes_
              << " outcomes, " << real_runs_ << " real runs (" << runs_past_bound_ << " past the bound): " << missing_
              << " missed an outcome\n"
              << translations_ << " translations compared, " << differing_ << " differ\n"
              << by_delays_ + on_faster_machine_ + unconfirmed_ << " outcomes drawn: " << by_delays_
              << " reproduced by delays, " << on_faster_machine_ << " only on a faster machine, " << unconfirmed_
              << " not\n";
    return missing_ + differing_ + unconfirmed_ + incomplete_count_ == 0;
  }

 private:
  void test(const std::string& text, std::uint64_t seed) {
    effort_.compares_translation = translations_ < arguments_.number("translations");
    const Comparison result = compare(text, runtime_, effort_, seed);
    ++(result.is_supported ? programs_ : unsupported_count_);
    incomplete_count_ += result.search_limits.empty() ? 0 : 1;
    outcomes_ += result.outcomes;
    real_runs_ += result.real_runs;
    runs_past_bound_ += result.runs_past_bound;
    missing_ += result.missed.empty() ? 0 : 1;
    translations_ += result.compared_translation ? 1 : 0;
    differing_ += result.one_sided.empty() ? 0 : 1;
    by_delays_ += result.by_delays;
    on_faster_machine_ += result.on_faster_machine;
    unconfirmed_ += result.unconfirmed.size();
    show("MISSED", &Comparison::missed, result, text, seed);
    show("DIFFERS", &Comparison::one_sided, result, text, seed);
    show("UNCONFIRMED", &Comparison::unconfirmed, result, text, seed);
    show("INCOMPLETE", &Comparison::search_limits, result, text, seed);
  }

  void show(const char* label, std::vector<std::string> Comparison::* kind, Comparison result, std::string text,
            std::uint64_t seed) const {
    if ((result.*kind).empty()) return;
    if (arguments_.number("shrink") != 0) {
      text = shrink(text, [&](const std::string& smaller) {
        Comparison again = compare(smaller, runtime_, effort_, seed);
        if ((again.*kind).empty()) return false;
        result = std::move(again);
        return true;
      });
    }
    std::cout << label << ", seed " << seed << ":\n  " << text << '\n';
    for (const std::string& line : result.*kind) std::cout << "    " << line << '\n';
    std::cout.flush();
  }

  const Arguments& arguments_;
  Runtime runtime_;
  Effort effort_;
  std::uint64_t programs_ = 0;
  std::uint64_t unsupported_count_ = 0;
  std::uint64_t incomplete_count_ = 0;
  std::uint64_t outcomes_ = 0;
  std::uint64_t real_runs_ = 0;
  std::uint64_t runs_past_bound_ = 0;
  std::uint64_t missing_ = 0;
  std::uint64_t translations_ = 0;
  std::uint64_t differing_ = 0;
  std::uint64_t by_delays_ = 0;
  std::uint64_t on_faster_machine_ = 0;
  std::uint64_t unconfirmed_ = 0;
};

}  // namespace
}  // namespace loopsim

int main(int argc, char** argv) {
  try {
    const loopsim::Arguments arguments({argv + 1, argv + argc});
    return loopsim::Batch(arguments).run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"
#include "scenario/script.hpp"

namespace loopsim {

/// Writes a scenario as JavaScript.
class Translator {
 public:
  explicit Translator(const Scenario& scenario) : scenario_(scenario), script_(*scenario.script) {}

  std::string translate();

 private:
  // translate.cpp: the program's outline, functions and names.
  [[nodiscard]] std::string declarations();
  void write_list(Index body);
  void write_block(Index body);
  void write_function(Index body);
  void write_callback(const Step& step);
  void write_naming_callback(Index name, Index body);
  void new_line();
  void write_helper(std::string_view name);
  [[nodiscard]] std::string variable(Index name) const;
  [[nodiscard]] std::string function_name(Index body) const;
  static std::string literal(std::string_view text);

  // translate_steps.cpp
  void write_statement(const Step& step);
  void write_expression(const Step& step);
  void write_call(const Step& step);
  void write_promise(const Step& step);
  void write_file_call(const Step& step);
  void write_socket_call(const Step& step);
  void write_latency(const Latency& latency, std::string_view after = ", ");

  const Scenario& scenario_;
  const Script& script_;
  std::string out_;
  std::set<std::string_view> helpers_;
  std::size_t depth_ = 0;
  double slow_jobs_ = 0;  ///< A guess at how many can be in the pool at once.
  double rounds_ = 1;     ///< Of the loops around the current step.
  bool has_clock_ = false;
};

}  // namespace loopsim

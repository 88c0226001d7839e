#pragma once

#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scenario/script.hpp"

namespace loopsim {

Latency read_latency(JsonValue value);

/// Turns the steps, callbacks and files of a scenario into a Script. Throws InputError.
class StepReader {
 public:
  explicit StepReader(Script& script) : script_(script) {}

  void read(JsonValue scenario);

 private:
  /// A list of steps that is being read.
  struct List {
    Index parent = kNone;  ///< A site.
    Index within = kNone;
    Index last = kNone;
    Body body;
  };

  void read_files(JsonValue files);
  void read_callbacks(JsonValue callbacks);
  Body read_list(JsonValue steps, Index parent, Index within);
  Index read_callback(JsonValue value, Index site);
  Index find_callback(JsonValue name, Index site);
  void read_step(JsonValue value, List& list);
  void read_awaited(JsonValue await, Index site, List& list);
  void read_members(JsonValue object, Step& step, List& list);
  void read_member(JsonValue member, Key key, Step& step, List& list);
  void read_links(JsonValue object, const Shape& shape, Index parent, Index ordinal, std::vector<Link>& links);
  void read_file_step(JsonValue object, Step& step);
  void append(Step step, List& list);

  void add_file(std::string_view path, InitialFile file);
  Index add_body(Body body);
  Index add_site(JsonValue value, Site site);
  Extent add_text(std::string_view text, std::string_view ending = {});
  Index name_index(JsonValue value);
  Index bind(JsonValue value, NameKind kind);
  void check_name(JsonValue value, Op op);
  void check_path(JsonValue value) const;

  Script& script_;
  std::unordered_map<std::string_view, Index> callbacks_;
  std::unordered_map<std::string_view, Index> names_;
  std::unordered_map<std::string_view, Index> paths_;
  // What can only be checked once all steps are read.
  std::vector<std::pair<JsonValue, Op>> name_uses_;
  std::vector<JsonValue> read_paths_;
};

}  // namespace loopsim

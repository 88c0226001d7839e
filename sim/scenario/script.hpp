#pragma once

// A scenario's steps as the parser leaves them: tables that refer to one another by index.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/disk.hpp"
#include "loop/observer.hpp"
#include "scenario/grammar.hpp"

namespace loopsim {

using Index = std::uint32_t;
inline constexpr Index kNone = UINT32_MAX;

/// A part of one of the script's tables.
struct Extent {
  Index start = 0;
  Index size = 0;
};

struct Step {
  Op op = Op::Print;
  ProcessEvent event = ProcessEvent::Exit;
  bool once = false;
  bool is_awaited = false;  ///< The next step is the `await` that waits for it.
  Index next = kNone;       ///< In the same list.
  Index body = kNone;       ///< Its callback, or the steps that it holds.
  Index as = kNone;         ///< The name that it binds.
  Index target = kNone;     ///< The name that it uses; for `listen`, that of accepted sockets.
  Index times = 0;          ///< 0 for an interval that never ends; for `exit`, the code, or kNone.
  Index slot = kNone;       ///< The handle that it takes if that is free; for `atMost`, its counter.
  Index file = kNone;
  Index site = kNone;
  Extent text;  ///< With the line's end, if it is a whole line.
  Extent links;
  double ms = 0;
  std::optional<Latency> latency;
};

/// A further callback of a step: a link of its promise chain, or a listener on its socket.
struct Link {
  Key key = Key::Fulfilled;
  Index body = kNone;
  Index site = kNone;
};

struct Body {
  Index first = kNone;
  Index size = 0;
  bool is_async = false;
  std::string name;  ///< Empty unless it is one of the scenario's named callbacks.
};

enum class NameKind : std::uint8_t { Timer, Immediate, Server, Socket, Promise, Deferred };

struct Name {
  std::string text;
  std::optional<NameKind> kind;
  bool is_used = false;  ///< Otherwise it is only a label, and keeps nothing alive.
};

/// Where a step or a link is written.
struct Site {
  Place place;
  Index parent = kNone;
  Index ordinal = 0;    ///< From 1. A link that is a member of its step has none.
  Index label = kNone;  ///< The named callback that it runs.
  Index name = kNone;
  Index within = kNone;  ///< At the top of a named callback: that callback.
  Op op = Op::Print;
  Key key = Key::Op;  ///< What kind of link it is, if it is one.
};

struct FileStep {
  std::shared_ptr<const FileCall> call;
  bool prints = false;
};

/// A file as the run finds it.
struct InitialFile {
  std::string path;
  bool exists = false;
  std::string text;
  std::uint64_t zeros = 0;  ///< In place of a text.
};

struct Script {
  std::string file;
  bool is_module = false;
  Index main = kNone;
  std::vector<Step> steps;
  std::vector<Link> links;
  std::vector<Body> bodies;
  std::vector<Name> names;
  std::vector<Site> sites;
  std::vector<FileStep> file_steps;
  std::vector<InitialFile> files;
  std::string texts;
  Index handle_slots = 0;
  Index counters = 0;

  [[nodiscard]] std::string_view text_of(const Step& step) const {
    return std::string_view(texts).substr(step.text.start, step.text.size);
  }
  [[nodiscard]] std::span<const Link> links_of(const Step& step) const {
    return std::span(links).subspan(step.links.start, step.links.size);
  }
  [[nodiscard]] Index index_of(const Step& step) const { return static_cast<Index>(&step - steps.data()); }
};

}  // namespace loopsim

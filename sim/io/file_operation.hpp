#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "io/disk.hpp"
#include "io/profile.hpp"

namespace loopsim {

/// A FileCall under way, one system call at a time. A value, cheap to copy.
class FileOperation {
 public:
  enum class Progress : std::uint8_t {
    SameTrip,   ///< The next call follows on the same pool thread.
    TripEnded,  ///< The loop must deliver this trip before the next call.
    Finished,
  };

  FileOperation(std::shared_ptr<const FileCall> call, const Profile& profile);

  /// Makes the next system call.
  Progress advance(Disk& disk);

  /// The next system call's name, in static storage.
  [[nodiscard]] std::string_view next_name() const;

  /// Whether the operation's latency falls on the next call: a chain's first read or write, else its only call.
  [[nodiscard]] bool next_bears_latency() const;

  /// Whether the next call is one that nobody else can notice, whenever it is made.
  [[nodiscard]] bool next_is_unseen() const { return step_ == Step::Close; }

  /// Whether it takes several trips when all goes well, on a small file.
  [[nodiscard]] bool is_chain() const;
  /// Whether JavaScript sends it on its next trip. Recursive mkdir stays in native code.
  [[nodiscard]] bool continues_in_javascript() const { return call_->op != FileOp::MakePath; }

  [[nodiscard]] const FileResult& result() const { return result_; }
  /// Of all that decides what it will do and give.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  enum class Step : std::uint8_t {
    Only,
    Open,
    Measure,
    Read,
    Write,
    Close,
    Mkdir,
    CheckDirectory,
    OpenCopy,
    Copy,
    Done
  };

  Step make_call(Disk& disk);
  /// Records the error, if any, of the call being made.
  bool failed(int error);

  Step open(FileTree& tree);
  Step measure(const FileTree& tree);
  Step read(const FileTree& tree);
  Step write(FileTree& tree);
  Step close(FileTree& tree);
  Step make_level(FileTree& tree);
  Step check_level(const FileTree& tree);
  Step next_level();
  Step open_copy(FileTree& tree);
  Step copy(FileTree& tree);

  std::shared_ptr<const FileCall> call_;
  FileResult result_;
  Step step_ = Step::Only;
  bool in_one_trip_ = false;
  bool seeks_end_ = false;  ///< Reads until it gets nothing, whatever size it found.
  bool special_file_takes_chain_ = false;
  bool has_borne_latency_ = false;
  std::uint64_t chunk_bytes_ = 0;
  OpenFile file_;  ///< It has no number: the program never sees it.
  OpenFile copy_;
  std::uint64_t size_ = 0;           ///< As fstat gave it.
  std::uint64_t written_bytes_ = 0;  ///< Of the call's data.
  std::vector<std::size_t> levels_;  ///< Recursive mkdir: the lengths of the paths still to make, the next one last.
};

}  // namespace loopsim

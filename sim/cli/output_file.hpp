#pragma once

#include <ostream>
#include <span>
#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

namespace loopsim {

/// Throws InputError. An empty path is standard output, and `error` is an errno.
[[noreturn]] void refuse_writing(const std::string& path, int error);

/// Throws InputError if `path` is any of `inputs` under any name. An input "-" is standard input.
void refuse_overwriting(const std::string& path, std::span<const std::string> inputs);

/// Standard output, or a file that is replaced whole or not at all. Each failure is an InputError with the cause.
/// A reader that has left, as `head` does, is no failure: the rest is dropped, and the exit code stays the verdict.
class OutputFile : private std::streambuf {
 public:
  /// An empty path is standard output. Refuses to be any of `inputs`.
  explicit OutputFile(std::string path, std::span<const std::string> inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() override;

  std::ostream& stream() { return stream_; }
  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] bool wants_colour() const;

  /// Until this returns, a file that was there stays as it is.
  void commit();

 private:
  int_type overflow(int_type byte) override;
  int sync() override;

  void open_draft();
  void replace_target();

  std::string path_;
  std::string target_;  ///< The file to replace, with links followed; empty when writing in place.
  std::string draft_;   ///< The new file's name until it replaces the target.
  bool draft_is_named_ = false;
  int descriptor_ = -1;
  int error_ = 0;
  std::vector<char> buffer_;
  std::ostream stream_{this};
};

void write_whole(const std::string& path, std::string_view text);

}  // namespace loopsim

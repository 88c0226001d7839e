#include "io/file_operation.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "io/file_names.hpp"
#include "io/file_path.hpp"

namespace loopsim {
namespace {

/// Per read of a file that claims to be empty.
constexpr std::uint64_t kUnknownSizeChunkBytes = std::uint64_t{64} << 10U;

}  // namespace

FileOperation::FileOperation(std::shared_ptr<const FileCall> call, const Profile& profile) : call_(std::move(call)) {
  const bool promised = call_->promised;
  switch (call_->op) {
    case FileOp::ReadFile:
      step_ = Step::Open;
      chunk_bytes_ = promised ? profile.promise_chunk_bytes : profile.read_chunk_bytes;
      seeks_end_ = promised && profile.promise_read_seeks_end;
      in_one_trip_ = profile.small_file_in_one_trip;
      special_file_takes_chain_ = profile.special_file_takes_chain;
      break;
    case FileOp::WriteFile:
      step_ = Step::Open;
      chunk_bytes_ = promised ? profile.promise_chunk_bytes : call_->data.size();
      in_one_trip_ = profile.small_file_in_one_trip && call_->data.size() <= chunk_bytes_;
      break;
    case FileOp::MakePath:
      step_ = Step::Mkdir;
      levels_.push_back(call_->path.size());
      break;
    case FileOp::CopyFile:
      step_ = Step::OpenCopy;
      in_one_trip_ = true;
      break;
    default:
      in_one_trip_ = true;
  }
}

FileOperation::Progress FileOperation::advance(Disk& disk) {
  has_borne_latency_ = has_borne_latency_ || next_bears_latency();
  step_ = make_call(disk);
  if (step_ == Step::Done) return Progress::Finished;
  return in_one_trip_ ? Progress::SameTrip : Progress::TripEnded;
}

std::string_view FileOperation::next_name() const {
  switch (step_) {
    case Step::Measure:
      return "fstat";
    case Step::Read:
      return name_of(FileOp::Read);
    case Step::Write:
      return name_of(FileOp::Write);
    case Step::Close:
      return name_of(FileOp::Close);
    case Step::CheckDirectory:
      return name_of(FileOp::Stat);
    default:
      return name_of(call_->op);
  }
}

bool FileOperation::next_bears_latency() const {
  return !has_borne_latency_ && step_ != Step::Open && step_ != Step::Measure && step_ != Step::OpenCopy;
}

bool FileOperation::is_chain() const { return !in_one_trip_; }

std::uint64_t FileOperation::hash() const {
  Hasher hasher;
  hasher.add_all(step_, result_.hash());
  if (step_ != Step::Only && step_ != Step::Done) {
    hasher.add_all(in_one_trip_, has_borne_latency_, file_.hash(), copy_.hash(), size_, written_bytes_, levels_.size());
  }
  return hasher.value();
}

FileOperation::Step FileOperation::make_call(Disk& disk) {
  FileTree& tree = disk.tree_;
  switch (step_) {
    case Step::Only:
      failed(disk.perform(*call_, result_));
      break;
    case Step::Open:
      return open(tree);
    case Step::Measure:
      return measure(tree);
    case Step::Read:
      return read(tree);
    case Step::Write:
      return write(tree);
    case Step::Close:
      return close(tree);
    case Step::Mkdir:
      return make_level(tree);
    case Step::CheckDirectory:
      return check_level(tree);
    case Step::OpenCopy:
      return open_copy(tree);
    case Step::Copy:
      return copy(tree);
    case Step::Done:
      break;
  }
  return Step::Done;
}

bool FileOperation::failed(int error) {
  if (error != 0) result_ = {.error = error, .syscall = std::string(next_name())};
  return error != 0;
}

FileOperation::Step FileOperation::open(FileTree& tree) {
  if (failed(file_.open(tree, call_->path, call_->flags, call_->mode, call_->now))) return Step::Done;
  if (call_->op == FileOp::ReadFile) return Step::Measure;
  return call_->promised && call_->data.empty() ? Step::Close : Step::Write;
}

FileOperation::Step FileOperation::measure(const FileTree& tree) {
  const FileStatus& status = tree.status(file_.inode);
  size_ = S_ISREG(status.mode) ? status.size : 0;
  // The single job returns the descriptor of such a file to JavaScript, which reads it a chunk at a time.
  if (size_ > chunk_bytes_ || (special_file_takes_chain_ && !S_ISREG(status.mode))) in_one_trip_ = false;
  return Step::Read;
}

FileOperation::Step FileOperation::read(const FileTree& tree) {
  const Bytes* content = nullptr;
  if (failed(file_.view(tree, content))) {
    result_.value = in_one_trip_ ? 1 : 0;
    return Step::Close;
  }
  std::uint64_t& total = file_.position;
  const std::uint64_t left = seeks_end_ ? size_ : size_ - std::min(size_, total);
  const std::uint64_t wanted = std::min(chunk_bytes_, size_ == 0 ? kUnknownSizeChunkBytes : left);
  const std::uint64_t got = std::min(wanted, content->size() - std::min(content->size(), total));

  // The result is the file itself, and nothing is copied, unless the file changes between two reads.
  Bytes& data = result_.data;
  if (total == 0) {
    data = *content;
  } else if (data != *content) {
    data.resize(total);
    data.write(total, content->slice(total, got));
  }
  total += got;

  const bool short_read_ends = call_->promised && size_ > 0 && size_ <= chunk_bytes_;
  if (got > 0 && (seeks_end_ || (total != size_ && !short_read_ends))) return Step::Read;
  data.resize(total);
  return Step::Close;
}

FileOperation::Step FileOperation::write(FileTree& tree) {
  const Bytes chunk = call_->data.slice(written_bytes_, chunk_bytes_);
  if (failed(file_.write(tree, -1, chunk, call_->now))) return Step::Close;
  written_bytes_ += chunk.size();
  return written_bytes_ < call_->data.size() ? Step::Write : Step::Close;
}

FileOperation::Step FileOperation::close(FileTree& tree) {
  file_.close(tree);
  copy_.close(tree);
  return Step::Done;
}

FileOperation::Step FileOperation::make_level(FileTree& tree) {
  const std::string_view path = std::string_view(call_->path).substr(0, levels_.back());
  const int error = make_directory(tree, path, *call_);
  if (error == 0) {
    if (result_.value == 0) result_.value = static_cast<std::int64_t>(path.size());
    return next_level();
  }
  const std::size_t slash = path.rfind('/');
  if (error == ENOENT && slash != std::string_view::npos && slash > 0) {
    levels_.push_back(slash);
    return Step::Mkdir;
  }
  if (error == EEXIST) return Step::CheckDirectory;
  failed(error);
  return Step::Done;
}

FileOperation::Step FileOperation::check_level(const FileTree& tree) {
  const Place place = resolve_existing(tree, std::string_view(call_->path).substr(0, levels_.back()), LastLink::Follow);
  if (place.error == 0 && tree.is_directory(place.inode)) return next_level();
  const int error = place.error == 0 ? EEXIST : place.error;
  result_ = {.error = levels_.size() > 1 ? ENOTDIR : error, .syscall = std::string(name_of(call_->op))};
  return Step::Done;
}

FileOperation::Step FileOperation::next_level() {
  levels_.pop_back();
  return levels_.empty() ? Step::Done : Step::Mkdir;
}

FileOperation::Step FileOperation::open_copy(FileTree& tree) {
  if (failed(file_.open(tree, call_->path, O_RDONLY, 0, call_->now))) return Step::Done;
  const std::uint32_t mode = tree.status(file_.inode).mode & 07777U;
  const int flags = O_WRONLY | O_CREAT | (call_->flags & O_EXCL);
  if (failed(copy_.open(tree, call_->other, flags, mode, call_->now)) || copy_.inode == file_.inode) return close(tree);
  if (failed(copy_.truncate(tree, 0, call_->now))) return close(tree);
  FileStatus status = tree.status(copy_.inode);
  status.mode = S_IFREG | mode;
  tree.set_status(copy_.inode, status, call_->now);
  return Step::Copy;
}

FileOperation::Step FileOperation::copy(FileTree& tree) {
  Bytes data;
  if (failed(file_.read(tree, 0, kDiskLimitBytes, data))) {
    // libuv leaves no half-made copy behind.
    remove_file(tree, {.path = call_->other, .now = call_->now});
  } else {
    failed(copy_.write(tree, 0, data, call_->now));
  }
  return close(tree);
}

}  // namespace loopsim

#include "host/native/snapshot.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <ucontext.h>

#include <algorithm>
#include <bitset>
#include <cstring>
#include <utility>

namespace loopsim::native {
namespace {

/// Past this, a fork is about as quick as a restore.
constexpr std::size_t kMaxDirtyBytes = std::size_t{32} << 20U;
/// Each restore scans the writable pages at most once, so their number bounds its cost.
constexpr std::size_t kMaxWritablePages = std::size_t{1} << 20U;
constexpr std::size_t kMinPageBytes = 4096;
constexpr std::size_t kMaxRecordedRanges = 4096;
constexpr std::size_t kRestoreStackBytes = 65'536;
constexpr std::size_t kPagemapBatch = 4096;

// Bits of an entry in /proc/self/pagemap.
constexpr std::uint64_t kExclusive = std::uint64_t{1} << 56U;
constexpr std::uint64_t kFileBacked = std::uint64_t{1} << 61U;
constexpr std::uint64_t kSwapped = std::uint64_t{1} << 62U;

/// A child finds this zeroed, and so as a process that tracks nothing.
struct Tracker {
  bool is_active;
  bool is_restorable;
  bool has_started_thread;
  pid_t checkpoint;
  int pagemap_fd;
  long fault_count;  ///< When `dirty_ranges` was last complete.
  Address program_break;
  Address stack_limit;  ///< Below the resume point, the stack is dead.
  std::size_t dirty_bytes;
  std::size_t max_dirty_bytes;
  ucontext_t restore_context;

  /// These are unmapped, or reserved again, by a restore.
  FixedList<Range, kMaxRecordedRanges> new_ranges;
  FixedList<Range, kMaxRecordedRanges> used_reservations;
  /// Written in any run so far. Their original bytes are in `originals`, in the same order.
  FixedList<Range, kMaxDirtyBytes / kMinPageBytes> dirty_ranges;
  std::bitset<kMaxWritablePages> is_page_dirty;
  std::array<std::uint64_t, kPagemapBatch> pagemap_entries;
  alignas(kMinPageBytes) std::array<char, kRestoreStackBytes> restore_stack;
  Mappings mappings;
  alignas(kMinPageBytes) std::array<char, kMaxDirtyBytes> originals;
};

Tracker* tracker;
/// A restore rewrites this too, with the checkpoint's value.
std::jmp_buf resume_point;

void* to_pointer(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

long count_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

/// The checkpoint is asleep, so its pages are the originals.
bool save_original(Range range) {
  if (range.size() == 0) return true;
  if (tracker->dirty_bytes + range.size() > tracker->max_dirty_bytes) return false;
  const iovec local{&tracker->originals[tracker->dirty_bytes], range.size()};
  const iovec remote{to_pointer(range.begin), range.size()};
  tracker->dirty_bytes += range.size();
  return process_vm_readv(tracker->checkpoint, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(range.size()) &&
         tracker->dirty_ranges.push(range);
}

/// After a fork each page is shared with the checkpoint, until a write gives the worker a copy of its own.
bool scan_range(Range range, std::size_t& page_index) {
  const auto page_bytes = static_cast<std::size_t>(getpagesize());
  Range run;
  for (Address address = range.begin; address < range.end;) {
    const std::size_t count = std::min(kPagemapBatch, (range.end - address) / page_bytes);
    const std::span entries = std::span(tracker->pagemap_entries).first(count);
    const auto offset = static_cast<off_t>(address / page_bytes * sizeof(std::uint64_t));
    if (page_index + count > kMaxWritablePages || pread(tracker->pagemap_fd, entries.data(), entries.size_bytes(),
                                                        offset) != static_cast<ssize_t>(entries.size_bytes())) {
      return false;
    }
    for (const std::uint64_t entry : entries) {
      const bool is_written = (entry & kFileBacked) == 0 && (entry & (kExclusive | kSwapped)) != 0;
      if (is_written && !tracker->is_page_dirty[page_index]) {
        tracker->is_page_dirty[page_index] = true;
        if (run.end != address && !save_original(std::exchange(run, {address, address}))) return false;
        run.end += page_bytes;
      }
      address += page_bytes;
      ++page_index;
    }
  }
  return save_original(run);
}

/// The first write to a page is always a fault, so without a new fault there is no new dirty page.
void update_dirty_ranges() {
  if (!tracker->is_restorable || count_faults() == tracker->fault_count) return;
  std::size_t page_index = 0;
  for (const Mapping& mapping : tracker->mappings.items()) {
    if (!mapping.is_private_and_writable() || mapping.range.begin == reinterpret_cast<Address>(tracker)) continue;
    Range range = mapping.range;
    if (range.overlaps({tracker->stack_limit, tracker->stack_limit + 1})) range.begin = tracker->stack_limit;
    tracker->is_restorable = tracker->is_restorable && scan_range(range, page_index);
  }
}

bool restore_address_space() {
  for (const Range range : tracker->new_ranges.items()) syscall(SYS_munmap, range.begin, range.size());
  const bool are_reserved = std::ranges::all_of(tracker->used_reservations.items(), [](Range range) {
    return map_directly(range.begin, range.size(), PROT_NONE,
                        MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE) != -1;
  });
  tracker->new_ranges.clear();
  tracker->used_reservations.clear();
  return are_reserved && static_cast<Address>(syscall(SYS_brk, tracker->program_break)) == tracker->program_break;
}

/// Runs on a stack of its own, since it overwrites the main one.
void restore_memory() {
  const bool is_first_restore = tracker->fault_count == 0;
  update_dirty_ranges();
  // The stack has surely been written, so a kernel that shows no dirty page does not report them.
  if (!tracker->is_restorable || tracker->dirty_bytes == 0 || !restore_address_space()) _exit(0);
  // One run with a garbage collection would otherwise slow every later restore.
  if (is_first_restore) tracker->max_dirty_bytes = std::min(kMaxDirtyBytes, 4 * tracker->dirty_bytes);
  const char* original = tracker->originals.data();
  for (const Range range : tracker->dirty_ranges.items()) {
    std::memcpy(to_pointer(range.begin), original, range.size());
    original += range.size();
  }
  tracker->fault_count = count_faults();
  _longjmp(resume_point, 1);
}

/// The mappings of the snapshot that overlap `range`.
std::span<const Mapping> find_mappings(Range range) {
  const std::span<const Mapping> all = tracker->mappings.items();
  const auto first = std::ranges::partition_point(all, [&](const Mapping& it) { return it.range.end <= range.begin; });
  return {first, std::find_if(first, all.end(), [&](const Mapping& it) { return !it.range.overlaps(range); })};
}

bool is_tracking() { return tracker != nullptr && tracker->is_active && tracker->is_restorable; }

template <class List>
void record_range(List& list, Range range) {
  const bool is_known = std::ranges::any_of(list.items(), [&](Range known) { return known.contains(range); });
  if (!is_known && !list.push(range)) tracker->is_restorable = false;
}

}  // namespace

bool initialize_snapshots() {
  const long address =
      map_directly(0, sizeof(Tracker), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
  if (address == -1) return false;
  const auto begin = static_cast<Address>(address);
  tracker = static_cast<Tracker*>(to_pointer(begin));
  // This also keeps the mapping from being merged with its neighbours.
  return advise_directly({begin, begin + sizeof(Tracker)}, MADV_WIPEONFORK) == 0;
}

std::jmp_buf& get_resume_point() { return resume_point; }

bool prepare_for_fork() {
  if (tracker->has_started_thread) return false;
  if (is_interposing()) {
    // interposers.cpp has ignored the marks.
    if (tracker->is_active) update_dirty_ranges();
    return true;
  }
  if (!read_mappings(tracker->mappings)) return false;
  for (const Mapping& mapping : tracker->mappings.items()) advise_directly(mapping.range, MADV_DOFORK);
  return true;
}

bool begin_tracking(pid_t checkpoint, Address stack_pointer) {
  if (!is_interposing()) return false;
  tracker->checkpoint = checkpoint;
  tracker->pagemap_fd = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  tracker->program_break = static_cast<Address>(syscall(SYS_brk, 0));
  tracker->stack_limit = stack_pointer - stack_pointer % static_cast<Address>(getpagesize());
  tracker->max_dirty_bytes = kMaxDirtyBytes;
  tracker->is_active = true;
  tracker->is_restorable = tracker->pagemap_fd >= 0 && read_mappings(tracker->mappings);
  return tracker->is_restorable;
}

int get_tracking_descriptor() { return tracker->is_active ? tracker->pagemap_fd : -1; }

void restore_snapshot() {
  if (!is_tracking()) _exit(0);
  ucontext_t& context = tracker->restore_context;
  if (context.uc_stack.ss_sp == nullptr) getcontext(&context);
  context.uc_stack = {.ss_sp = tracker->restore_stack.data(), .ss_flags = 0, .ss_size = kRestoreStackBytes};
  makecontext(&context, restore_memory, 0);
  setcontext(&context);
  _exit(0);
}

void record_new_mapping(Range range) {
  if (!is_tracking()) return;
  if (find_mappings(range).empty()) {
    record_range(tracker->new_ranges, range);
  } else {
    record_mapping_change(range);
  }
}

void record_mapping_change(Range range) {
  if (!is_tracking()) return;
  const std::span<const Mapping> mappings = find_mappings(range);
  if (mappings.empty()) return;
  if (mappings.size() == 1 && mappings.front().is_reservation() && mappings.front().range.contains(range)) {
    record_range(tracker->used_reservations, range);
  } else {
    tracker->is_restorable = false;
  }
}

bool overlaps_snapshot(Range range) { return is_tracking() && !find_mappings(range).empty(); }

bool is_writable_in_snapshot(Range range, int protection) {
  if (!is_tracking()) return false;
  Address covered_until = range.begin;
  for (const Mapping& mapping : find_mappings(range)) {
    const bool allows =
        mapping.is_anonymous && mapping.is_private_and_writable() && (protection & ~mapping.protection) == 0;
    if (!allows || mapping.range.begin > covered_until) return false;
    covered_until = mapping.range.end;
  }
  return covered_until >= range.end;
}

void record_thread() {
  if (tracker == nullptr) return;
  tracker->has_started_thread = true;
  tracker->is_restorable = false;
}

}  // namespace loopsim::native

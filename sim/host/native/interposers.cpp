// With this library preloaded, these take the place of the C library's functions in `node`.

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <cstdarg>
#include <cstring>

#include "host/native/snapshot.hpp"

namespace loopsim::native {
namespace {

bool has_seen_mapping = false;

Range make_range(const void* address, std::size_t size) {
  const auto page_bytes = static_cast<Address>(getpagesize());
  const auto begin = reinterpret_cast<Address>(address);
  return {begin, begin + (size + page_bytes - 1) / page_bytes * page_bytes};
}

/// malloc's own calls cannot be interposed, so it must only ever move the program break up.
[[gnu::constructor]] void configure_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TRIM_THRESHOLD, -1);
  // One write to a huge page would make all of it dirty.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

/// Returns false, and does nothing, unless a restore can undo it.
bool clear_in_snapshot(Range range, int protection) {
  constexpr std::size_t kMaxClearedBytes = std::size_t{1} << 20U;
  if (range.size() > kMaxClearedBytes || !is_writable_in_snapshot(range, protection)) return false;
  std::memset(reinterpret_cast<void*>(range.begin), 0, range.size());  // NOLINT(performance-no-int-to-ptr)
  return true;
}

void* map_memory(void* address, std::size_t size, int protection, int flags, int fd, long offset) {
  has_seen_mapping = true;
  const bool replaces_with_zeros = (flags & ~MAP_NORESERVE) == (MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS);
  if (replaces_with_zeros && clear_in_snapshot(make_range(address, size), protection)) return address;
  const long result = map_directly(reinterpret_cast<Address>(address), size, protection, flags, fd, offset);
  void* const mapped = reinterpret_cast<void*>(result);  // NOLINT(performance-no-int-to-ptr)
  if (result != -1) record_new_mapping(make_range(mapped, size));
  return mapped;
}

}  // namespace

bool is_interposing() { return has_seen_mapping; }

}  // namespace loopsim::native

using namespace loopsim::native;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

// The headers would rename one of these two to the other.
void* interpose_mmap(void*, std::size_t, int, int, int, long) __asm__("mmap");
void* interpose_mmap64(void*, std::size_t, int, int, int, long) __asm__("mmap64");

void* interpose_mmap(void* address, std::size_t size, int protection, int flags, int fd, long offset) {
  return map_memory(address, size, protection, flags, fd, offset);
}

void* interpose_mmap64(void* address, std::size_t size, int protection, int flags, int fd, long offset) {
  return map_memory(address, size, protection, flags, fd, offset);
}

int munmap(void* address, std::size_t size) noexcept {
  return overlaps_snapshot(make_range(address, size)) ? 0 : static_cast<int>(syscall(SYS_munmap, address, size));
}

int mprotect(void* address, std::size_t size, int protection) noexcept {
  // V8 takes access away from memory that it has freed, and never relies on the fault.
  if (is_writable_in_snapshot(make_range(address, size), protection)) return 0;
  record_mapping_change(make_range(address, size));
  return static_cast<int>(syscall(SYS_mprotect, address, size, protection));
}

int pkey_mprotect(void* address, std::size_t size, int protection, int key) noexcept {
  record_mapping_change(make_range(address, size));
  return static_cast<int>(syscall(SYS_pkey_mprotect, address, size, protection, key));
}

int madvise(void* address, std::size_t size, int advice) noexcept {
  if (advice == MADV_DONTFORK || advice == MADV_HUGEPAGE) return 0;
  if ((advice == MADV_DONTNEED || advice == MADV_FREE) && clear_in_snapshot(make_range(address, size), PROT_NONE))
    return 0;
  record_mapping_change(make_range(address, size));
  return static_cast<int>(syscall(SYS_madvise, address, size, advice));
}

void* mremap(void* address, std::size_t size, std::size_t new_size, int flags, ...) noexcept {
  std::va_list arguments;
  va_start(arguments, flags);
  void* const target = (flags & MREMAP_FIXED) != 0 ? va_arg(arguments, void*) : nullptr;
  va_end(arguments);
  record_mapping_change(make_range(address, size));
  const long result = syscall(SYS_mremap, address, size, new_size, flags, target);
  void* const mapped = reinterpret_cast<void*>(result);  // NOLINT(performance-no-int-to-ptr)
  if (result != -1) record_new_mapping(make_range(mapped, new_size));
  return mapped;
}

/// The timeout of `vm` has a thread, which neither a fork nor a restore would preserve.
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) noexcept {
  record_thread();
  return reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, start,
                                                                                         argument);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

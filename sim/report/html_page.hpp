#pragma once

#include <iosfwd>
#include <string_view>

namespace loopsim {

// The viewer is one page that holds two JSON documents: a trace or report, which the caller streams through a
// JsonWriter between these calls, and what the viewer shows beside it (`Extras` in viewer/types.d.ts).

void open_page(std::ostream& out);
void close_page(std::string_view extras, std::ostream& out);

}  // namespace loopsim

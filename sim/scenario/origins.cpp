#include "scenario/origins.hpp"

namespace loopsim {
namespace {

/// Such as "2.1", "3.catch.1", "3.chain.2.then.1", or "poll.2" within the callback named "poll".
std::string number_of(const Script& script, const Site& site) {
  std::string number;
  if (site.parent != kNone) number = number_of(script, script.sites[site.parent]);
  if (site.within != kNone) number = script.bodies[site.within].name;
  if (site.key == Key::Op) return number + (number.empty() ? "" : ".") + std::to_string(site.ordinal);
  if (site.ordinal > 0) number += ".chain." + std::to_string(site.ordinal);
  if (site.ordinal > 0 || site.key != Key::Fulfilled) (number += '.') += field_of(site.key).name;
  return number;
}

}  // namespace

const Origin& Origins::operator[](Index site) {
  if (by_site_.empty()) by_site_.resize(script_->sites.size());
  if (by_site_[site] != nullptr) return *by_site_[site];
  Origin& origin = known_.emplace_back();
  by_site_[site] = &origin;
  const Site& found = script_->sites[site];
  origin.api = found.key == Key::Op ? shape_of(found.op).name : field_of(found.key).name;
  if (found.name != kNone) origin.label = script_->names[found.name].text;
  if (found.label != kNone) origin.label = script_->bodies[found.label].name;
  origin.file = script_->file;
  origin.line = found.place.line;
  origin.column = found.place.column;
  origin.step = number_of(*script_, found);
  return origin;
}

Failure failure_at(const Script& script, const Step& step) {
  const Site& site = script.sites[step.site];
  Failure failure{"Error", "at step " + number_of(script, site) + " (" + script.file + ":" +
                               std::to_string(site.place.line) + ":" + std::to_string(site.place.column) + ")"};
  if (step.op != Op::Throw && step.op != Op::Reject) {
    const Name& name = script.names[step.target];
    failure.message = "TypeError: " + std::string(shape_of(step.op).name) + " cannot use " + json_quote(name.text) +
                      (name.kind == NameKind::Server   ? " before it listens"
                       : name.kind == NameKind::Socket ? " before it is connected"
                                                       : " before a step has made it");
  } else if (step.text.size > 0) {
    (failure.message += ": ") += script.text_of(step);
  }
  return failure;
}

}  // namespace loopsim

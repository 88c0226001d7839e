#include "io/net_acks.hpp"

namespace loopsim {

void Acknowledger::note_segment(Instant at) {
  received_ = at;
  owed_ = exchange_ || quick_acks_ == 0;
  if (!owed_) --quick_acks_;
}

void Acknowledger::note_answer(Instant at) {
  if (received_) exchange_ = Exchange{*received_, at};
  received_.reset();
  owed_ = false;
}

bool Acknowledger::note_read() {
  if (!exchange_) owed_ = false;
  return !owed_;
}

void Acknowledger::note_timeout() {
  exchange_.reset();
  owed_ = false;
}

std::optional<Instant> Acknowledger::unacknowledged(Instant now, Timing& timing) {
  if (!owed_ || !received_) return {};
  const bool answered_late = exchange_ && !timing.before(exchange_->answered, exchange_->received + kAckDelay.low);
  if (!answered_late && timing.before(now, *received_ + kAckDelay.low)) return received_;
  note_timeout();
  return {};
}

void Acknowledger::fingerprint(Fingerprint& print) const {
  print.add_all(received_.has_value(), exchange_.has_value(), quick_acks_, owed_);
  if (received_) print.add_instant(*received_);
  if (exchange_) {
    print.add_instant(exchange_->received);
    print.add_instant(exchange_->answered);
  }
}

}  // namespace loopsim

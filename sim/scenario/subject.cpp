#include <utility>

#include "base/error.hpp"
#include "scenario/interpreter.hpp"
#include "scenario/scenario.hpp"

namespace loopsim {
namespace {

class ScenarioSubject final : public Subject {
 public:
  explicit ScenarioSubject(std::shared_ptr<const Script> script) : script_(std::move(script)), origins_(*script_) {
    for (const InitialFile& file : script_->files) {
      if (!file.exists) continue;
      if (disk_.add_file(file.path, file.zeros > 0 ? Bytes::zeros(file.zeros) : Bytes(file.text)) != 0) {
        throw InputError(script_->file + ": the simulated disk cannot hold the file " + json_quote(file.path));
      }
    }
  }

  std::unique_ptr<Program> start(Purpose purpose) override {
    return std::make_unique<Interpreter>(*script_, purpose == Purpose::Trace ? &origins_ : nullptr);
  }
  [[nodiscard]] bool is_module() const override { return script_->is_module; }
  [[nodiscard]] const Disk& disk() const override { return disk_; }
  [[nodiscard]] std::unique_ptr<Subject> fork() const override { return std::make_unique<ScenarioSubject>(script_); }

 private:
  std::shared_ptr<const Script> script_;
  Origins origins_;
  Disk disk_;
};

}  // namespace

std::unique_ptr<Subject> make_subject(const Scenario& scenario) {
  return std::make_unique<ScenarioSubject>(scenario.script);
}

}  // namespace loopsim

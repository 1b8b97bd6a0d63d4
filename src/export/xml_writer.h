#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pmmlc::exporter {

/// Streams XML, an element to a line. Building a tree first would take longer than all the rest.
/// Element and attribute names must be literals.
class XmlWriter {
 public:
  /// Closes its element when it goes out of scope.
  class Element {
   public:
    explicit Element(XmlWriter& writer) : writer_(writer) {}
    Element(const Element&) = delete;
    Element& operator=(const Element&) = delete;
    ~Element() { writer_.close(); }

   private:
    XmlWriter& writer_;
  };

  /// Takes each full buffer, and may swap it for another.
  using Sink = std::function<void(std::string& buffer)>;
  explicit XmlWriter(Sink sink) : sink_(std::move(sink)) {}

  /// Each takes the attributes as name, value, name, value...
  template <class... Attributes>
  void open(std::string_view name, const Attributes&... pairs) {
    start(name);
    attributes(pairs...);
  }
  template <class... Attributes>
  [[nodiscard]] Element element(std::string_view name, const Attributes&... pairs) {
    open(name, pairs...);
    return Element(*this);
  }
  template <class... Attributes>
  void leaf(std::string_view name, const Attributes&... pairs) {
    open(name, pairs...);
    close();
  }
  /// Destructors call this, so a failure waits for flush().
  void close() noexcept;

  /// For the element just opened. Text that XML can't hold is an Error, as is NaN.
  void attribute(std::string_view name, std::string_view value);
  void attribute(std::string_view name, double value);
  void attribute(std::string_view name, float value);
  void attribute(std::string_view name, std::size_t value);
  void text(std::string_view content);
  void declaration();

  /// Until the element that is open now is closed, lines break only here, and nothing is indented. For the
  /// bulk of a document, which layout would make half as large again.
  void start_dense_line();
  void flush();

 private:
  void start(std::string_view name);
  void end();
  void attributes() {}
  template <class Value, class... Rest>
  void attributes(std::string_view name, const Value& value, const Rest&... rest) {
    attribute(name, value);
    attributes(rest...);
  }
  bool is_dense() const { return open_.size() >= dense_depth_; }
  void end_start_tag();
  void indent();
  /// For a value that needs no escaping.
  void plain_attribute(std::string_view name, std::string_view value);
  /// Appends with one check for room, which std::string would make for each part.
  template <class... Parts>
  void put(const Parts&... parts);

  Sink sink_;
  std::exception_ptr failure_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::size_t dense_depth_ = std::numeric_limits<std::size_t>::max();
  std::vector<std::string_view> open_;
  enum class State : unsigned char { InTag, AfterText, BetweenLines } state_ = State::BetweenLines;
};

/// For an attribute or for content. Text that XML can't hold is an Error.
void append_escaped(std::string_view text, std::string& out);

/// The shortest text that reads back as the same double, with infinities as XML Schema spells them.
std::string number_text(double value);

/// Throws the Error for a spec::Model that contradicts itself.
[[noreturn]] void reject(std::string message);

}  // namespace pmmlc::exporter

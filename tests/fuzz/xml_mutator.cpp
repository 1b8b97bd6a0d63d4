// Changing bytes at random seldom leaves well-formed XML, so most mutations are made on the tree.
#include <algorithm>
#include <sstream>

#include <pugixml.hpp>

#include "support.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t max_size);

namespace {

using pmmlc::test::Random;
using pugi::xml_attribute;
using pugi::xml_node;

/// Nothing may be drawn from it once an element is removed.
class Tree {
 public:
  Tree(const std::uint8_t* bytes, std::size_t size, Random& random) : random_(random) {
    if (!document_.load_buffer(bytes, size)) return;
    for (const pugi::xpath_node& found : document_.select_nodes("/*//*")) elements_.push_back(found.node());
  }

  bool is_empty() const { return elements_.empty(); }

  /// One that passes the test, or null.
  xml_node any_element(const auto& test) const {
    std::vector<xml_node> passing;
    std::ranges::copy_if(elements_, std::back_inserter(passing), test);
    return passing.empty() ? xml_node() : passing[random_.below(passing.size())];
  }
  xml_node any_element() const { return elements_[random_.below(elements_.size())]; }
  xml_node any_named(std::string_view name) const {
    return any_element([&](xml_node element) { return element.name() == name; });
  }
  xml_node any_with(const char* attribute) const {
    return any_element([&](xml_node element) { return !element.attribute(attribute).empty(); });
  }

  /// Returns the size, or 0 if it does not fit.
  std::size_t save(std::uint8_t* bytes, std::size_t max_size) const {
    std::ostringstream stream;
    document_.save(stream, "", pugi::format_raw | pugi::format_no_declaration);
    if (stream.view().size() > max_size) return 0;
    std::ranges::copy(stream.view(), bytes);
    return stream.view().size();
  }

 private:
  Random& random_;
  pugi::xml_document document_;
  std::vector<xml_node> elements_;
};

xml_attribute any_attribute(xml_node element, Random& random) {
  const std::vector<xml_attribute> all(element.attributes_begin(), element.attributes_end());
  return all.empty() ? xml_attribute() : all[random.below(all.size())];
}

std::string changed(std::string text, Random& random) {
  if (random.one_in(2)) {
    return random.pick({"",
                        "0",
                        "-0",
                        "1",
                        "-1",
                        "2",
                        "3",
                        "0.5",
                        "255",
                        "256",
                        "65536",
                        "2147483648",
                        "1e18",
                        "9223372036854775807",
                        "-9223372036854775808",
                        "1e308",
                        "-1e308",
                        "1e39",
                        "5e-324",
                        "INF",
                        "-INF",
                        "NaN",
                        "true",
                        "false",
                        "2020-02-29",
                        "12:00:00"});
  }
  const std::size_t size = text.size();
  text.resize(size + 8);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

void mutate(const Tree& tree, Random& random) {
  xml_node element = tree.any_element();
  xml_attribute attribute = any_attribute(element, random);
  switch (random.below(10)) {
    case 0: element.parent().remove_child(element); break;
    case 1: element.parent().insert_copy_after(element, element); break;
    case 2: element.parent().prepend_move(element); break;
    case 3: tree.any_named(element.parent().name()).append_copy(element); break;
    case 4: element.remove_attribute(attribute); break;
    case 5: attribute = tree.any_with(attribute.name()).attribute(attribute.name()).value(); break;
    case 6: attribute = any_attribute(tree.any_element(), random).value(); break;
    default:
      if (element.text().empty() || random.one_in(3)) {
        attribute = changed(attribute.value(), random).c_str();
      } else {
        element.text() = changed(element.text().get(), random).c_str();
      }
  }
}

/// Makes a part of another document read one of this one's fields.
void adopt(xml_node part, const std::string& field) {
  for (const pugi::xpath_node& found :
       part.select_nodes("descendant-or-self::*/@field | descendant-or-self::MiningField/@name | "
                         "descendant-or-self::*[@coefficient]/@name"))
    found.attribute() = field.c_str();
}

/// False if there is no place for what was drawn.
bool graft(const Tree& tree, const Tree& donor, Random& random) {
  if (random.one_in(2)) {
    xml_node element = tree.any_element();
    const xml_attribute given = any_attribute(donor.any_named(element.name()), random);
    element.remove_attribute(given.name());
    return !element.append_copy(given).empty();
  }
  const std::string field = tree.any_named("DataField").attribute("name").value();
  const xml_node part = donor.any_element();
  xml_node parent = tree.any_named(part.parent().name());
  // Every kind of model can have an Output, Targets and LocalTransformations.
  if (parent.empty() && !part.parent().child("MiningSchema").empty())
    parent = tree.any_named("MiningSchema").parent();
  if (random.one_in(2))
    parent.remove_child(random.one_in(2) ? parent.child(part.name()) : parent.last_child());
  adopt(random.one_in(2) ? parent.append_copy(part) : parent.prepend_copy(part), field);
  return !parent.empty();
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  Random random(seed);
  const Tree tree(bytes, size, random);
  if (tree.is_empty() || random.one_in(16)) return LLVMFuzzerMutate(bytes, size, max_size);
  mutate(tree, random);
  return tree.save(bytes, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* bytes, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t max_size, unsigned seed) {
  Random random(seed);
  const Tree tree(bytes, size, random);
  const Tree donor(other, other_size, random);
  if (tree.is_empty() || donor.is_empty()) return 0;

  for (int attempt = 0; attempt < 8; ++attempt) {
    if (graft(tree, donor, random)) return tree.save(out, max_size);
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)

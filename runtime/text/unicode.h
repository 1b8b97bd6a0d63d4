// Operations on UTF-8 text. A byte that is not valid UTF-8 counts as one character and passes through.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pmmlc::runtime {

/// The offset of the first byte that is not valid UTF-8.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

std::size_t count_characters(std::string_view text);
/// The columns that the text takes in a terminal.
std::size_t display_width(std::string_view text);
/// The text after its first `count` characters.
std::string_view drop_characters(std::string_view text, std::size_t count);

void append_lowercase(std::string_view text, std::string& out);
void append_uppercase(std::string_view text, std::string& out);
std::string lowercase(std::string_view text);

/// Unicode's normal forms C and D: a letter and its accents as one character where they can be, or apart.
enum class Accents : std::uint8_t { Joined, Apart };
std::string normal_form(std::string_view text, Accents accents);

std::string_view trim_punctuation(std::string_view text);

/// The Levenshtein distance, in characters.
std::size_t edit_distance(std::string_view a, std::string_view b);
/// The candidate that `name` is most like, ignoring letter case; nothing if there are none.
std::optional<std::string> nearest(std::string_view name, std::span<const std::string> candidates);

/// Spells out control characters and stray bytes, so that text from a file can't drive a terminal.
std::string printable(std::string_view text);

}  // namespace pmmlc::runtime

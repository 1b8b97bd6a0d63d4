#include <doctest/doctest.h>

#include "src/table/csv_escaping.h"
#include "src/table/csv_tokenizer.h"
#include "support.h"

namespace pmmlc::test {
namespace {

void append_records(std::string text, Cells& records) {
  table::CsvTokenizer tokenizer(text, ',');
  for (std::vector<std::string_view> cells; !tokenizer.done(); cells.clear()) {
    tokenizer.read_record(cells);
    records.emplace_back(cells.begin(), cells.end());
  }
}

TEST_CASE("wherever a read ends, the text is cut between records") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const std::string ending = random.pick({"\n", "\r\n", "\r"});
    Cells expected(6);
    std::string text;
    for (auto& record : expected) {
      for (const std::string& separator : {std::string(","), ending}) {
        record.push_back(random.pick(
            {"", "plain text of some length", "a,b", "two\nlines", "\r\n", "say \"hi\"", "\"", "5\" disk"}));
        // Producers leave a quote in the middle of a cell as it is.
        if (record.back() == "5\" disk") {
          text += record.back();
        } else {
          table::append_cell(record.back(), false, text);
        }
        text += separator;
      }
    }
    for (std::size_t read = 0; read <= text.size(); ++read) {
      const std::size_t cut = table::whole_records(std::string_view(text).substr(0, read), ',');
      Cells records;
      append_records(text.substr(0, cut), records);
      if (read == text.size()) CHECK(records.size() >= expected.size() - 1);
      append_records(text.substr(cut), records);
      if (cut > read || records != expected) FAIL("seed ", seed, ", read ", read);
    }
  }
}

TEST_CASE("formulas are defused, and numbers and plain labels are not") {
  const auto written = [](std::string_view cell) {
    std::string out;
    table::append_cell(cell, true, out);
    return out;
  };
  for (const std::string formula :
       {"=1+1", "@SUM(A1)", "+A1", "-2+3", " =A1", "\t=A1", "\r=A1", "-E1+1,5", "\x01=A1"})
    CHECK(written(formula).substr(formula.find_first_of(",\r") == std::string::npos ? 0 : 1,
                                  formula.size() + 1) == "'" + formula);
  CHECK(written("a;=A1;-2\t@b") == "a;'=A1;-2\t'@b");
  CHECK(written("a\n\"=A1\"") == "\"a\n'\"\"=A1\"\"\"");
  for (const std::string plain : {"-1", "+", "--", "<=50K", "+1.5e3", "a=b", "-5%", "2027-01-04", "a;-1"})
    CHECK(written(plain) == plain);
}

}  // namespace
}  // namespace pmmlc::test

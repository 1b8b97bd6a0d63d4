// Turkish has a decimal comma, groups digits with points, and has an i whose capital is not I.
#include <cctype>
#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <locale>

#include <doctest/doctest.h>
#include <unistd.h>

#include "pmmlc/convert.h"
#include "pmmlc/train.h"
#include "support.h"

namespace pmmlc::test {
namespace {

namespace fs = std::filesystem;

// NOLINTBEGIN(concurrency-mt-unsafe,bugprone-command-processor): tests run one at a time.
class TurkishHost {
 public:
  TurkishHost() {
    fs::create_directory(folder);
    REQUIRE(std::system(("localedef -i tr_TR -f ISO-8859-9 '" + (folder / "tr").string() + "'").c_str()) ==
            0);
    setenv("LOCPATH", folder.c_str(), 1);
    // This calls setlocale too.
    std::locale::global(std::locale("tr"));
    REQUIRE(*std::localeconv()->decimal_point == ',');
    REQUIRE(std::toupper('i') != 'I');
  }
  TurkishHost(const TurkishHost&) = delete;
  TurkishHost& operator=(const TurkishHost&) = delete;
  ~TurkishHost() {
    std::locale::global(std::locale::classic());
    unsetenv("LOCPATH");
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  fs::path write(const std::string& name, std::string_view text) const {
    std::ofstream(folder / name) << text;
    return folder / name;
  }

  const fs::path folder = fs::temp_directory_path() / ("pmmlc-locale-" + std::to_string(getpid()));
};
// NOLINTEND(concurrency-mt-unsafe,bugprone-command-processor)

void check_scoring(Engine engine) {
  const auto output = [](const std::string& function, const std::string& field,
                         const std::string& pattern = "") {
    return "<OutputField name='" + function + "' feature='transformedValue'><Apply function='" + function +
           "'><FieldRef field='" + field + "'/>" +
           (pattern.empty() ? "" : "<Constant dataType='string'>" + pattern + "</Constant>") +
           "</Apply></OutputField>";
  };
  const std::string pmml =
      "<?xml version='1.0' encoding='iso-8859-1'?>" +
      document(
          "<DataField name='x' optype='continuous' dataType='double'/>"
          "<DataField name='word' optype='categorical' dataType='string'/>"
          "<DataField name='day' optype='ordinal' dataType='date'/>",
          "<RegressionModel functionName='regression'><MiningSchema><MiningField name='x'/>"
          "<MiningField name='word'/><MiningField name='day'/></MiningSchema><Output>" +
              output("formatNumber", "x", "%.2f") + output("formatDatetime", "day", "%a %b %x %p") +
              output("uppercase", "word") + output("lowercase", "word") +
              output("matches", "word", "(?i)^title$") + output("concat", "x", "!") +
              "</Output><RegressionTable intercept='0.25'><NumericPredictor name='x' coefficient='1.5'/>"
              "</RegressionTable></RegressionModel>");
  const Record result = Model::parse(pmml, {.engine = engine})
                            .score({{"x", "1234.5"}, {"word", "TItle"}, {"day", "2024-01-05"}});
  CHECK(std::get<double>(result.at("_target")) == 1852);
  CHECK(std::get<std::string>(result.at("formatNumber")) == "1234.50");
  CHECK(std::get<std::string>(result.at("formatDatetime")) == "Fri Jan 01/05/24 AM");
  CHECK(std::get<std::string>(result.at("uppercase")) == "TITLE");
  CHECK(std::get<std::string>(result.at("lowercase")) == "title");
  CHECK(std::get<std::string>(result.at("concat")) == "1234.5!");
  CHECK(std::get<bool>(result.at("matches")));
}

void check_training(const TurkishHost& host) {
  // y is 1000.25 + 1.5 times the size, give or take 1.
  const Data data{.path = host.write("d.csv", "SIZE,y\n0.5,1000\n0.5,1002\n2.5,1003\n2.5,1005\n1.5,1002.5\n"),
                  .encoding = "iso-8859-1"};
  const TrainOptions options{.kind = "linear", .target = "y", .features = {"size"}};
  const Trained trained = train(data, options);
  CHECK(trained.coefficients.at(0).estimate == doctest::Approx(1000.25));
  CHECK(trained.coefficients.at(1).estimate == doctest::Approx(1.5));
  const auto everything = [&] {
    const Trained again = train(data, options);
    const Evaluation evaluation = evaluate({host.write("m.pmml", again.pmml)}, data);
    return again.pmml + to_text(again) + to_json(again) + to_html(again) + to_json(evaluation) +
           to_html(evaluation);
  };
  const std::string in_turkish = everything();
  const std::locale turkish = std::locale::global(std::locale::classic());
  CHECK(in_turkish == everything());
  std::locale::global(turkish);
}

void check_converting(const TurkishHost& host) {
  const fs::path booster = host.write(
      "booster.txt",
      "tree\nnum_tree_per_iteration=1\nobjective=regression\nfeature_names=x\nfeature_infos=[0:1]\n\n"
      "Tree=0\nnum_leaves=2\nnum_cat=0\nsplit_feature=0\nthreshold=0.5\ndecision_type=2\nleft_child=-1\n"
      "right_child=-2\nleaf_value=1000.5 2.25\n\nend of trees\n");
  convert_model(booster, host.folder / "m.pmml",
                {.verify_with = host.write("v.csv", "x,y\n0.25,1000.5\n0.75,2.25\n")});
  CHECK(std::get<double>(
            Model::load(host.folder / "m.pmml", {.verify = true}).score({{"x", 0.25}}).at("y")) == 1000.5);
}

TEST_CASE("the host program's locale changes nothing") {
  const TurkishHost host;
  for (const Engine engine : engines()) check_scoring(engine);
  check_training(host);
  check_converting(host);
}

}  // namespace
}  // namespace pmmlc::test

// glibc's newlocale leaks its copy of LOCPATH.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer's name.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:argz_add_sep";
}

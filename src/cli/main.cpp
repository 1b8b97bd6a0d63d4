#include <csignal>
#include <cstdio>
#include <exception>
#include <sstream>
#include <string>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include "runtime/text/unicode.h"
#include "src/cli/commands.h"
#include "src/cli/usage.h"
#include "src/train/options.h"

namespace pmmlc::cli {
namespace {

/// An option that takes the name of one of `choices`.
template <class Choice>
void add_choice(CLI::App& command, const std::string& name, Choice& chosen,
                const std::vector<std::pair<std::string, Choice>>& choices, const std::string& help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto choose = [&chosen, choices](const std::string& given) {
    chosen = std::ranges::find(choices, given, &std::pair<std::string, Choice>::first)->second;
  };
  command.add_option(name, help)
      ->type_name("TEXT")
      ->check(CLI::IsMember(names))
      ->each(choose)
      ->default_str(names[0]);
}

void add_model(CLI::App& command, std::string& model, Options& options) {
  command.add_option("MODEL", model, "A PMML file, plain or gzipped")->required();
  command.add_option("--model-name", options.model_name,
                     "Which of the document's models to use (default: the first)");
  command.add_flag("--verify", options.verify, "Refuse the model if its ModelVerification rows do not hold");
  command.add_flag("--all-outputs", options.all_outputs, "Add the outputs that are marked as not final");
}

void add_model_options(CLI::App& command, std::string& model, Options& options) {
  add_model(command, model, options);
  add_choice(command, "--engine", options.engine,
             {{"auto", Engine::Auto}, {"interpreter", Engine::Interpreter}, {"jit", Engine::Jit}},
             "What runs the model; the results are the same");
  add_choice(
      command, "--simd", options.simd,
      {{"auto", Simd::Auto}, {"portable", Simd::Portable}, {"avx2", Simd::Avx2}, {"avx512", Simd::Avx512}},
      "The instruction set; the results are the same");
}

void add_data_options(CLI::App& command, std::string& encoding, bool& decimal_comma) {
  command.add_option("--encoding", encoding,
                     "The encoding of the data, such as windows-1252 or utf-16 (default: UTF-8)");
  command.add_flag("--decimal-comma", decimal_comma, "Read 1,5 as one and a half");
}

void add_score(CLI::App& app, ScoreCommand& score) {
  CLI::App& command = *app.add_subcommand("score", "Score a CSV or JSON Lines file");
  add_model_options(command, score.model, score.options);
  command.add_option("DATA", score.data,
                     "CSV with a header, or JSON Lines; plain or gzipped (default: standard input)");
  command.add_option("-o,--output", score.output,
                     "Write the results here, whole or not at all (default: standard output)");
  command.add_option("--threads", score.options.threads, "How many threads to use (default: one per core)")
      ->check(CLI::Range(1, 1024));
  command.add_option("--keep", score.table.keep, "Input columns to copy to the results, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--group-by", score.table.group_by,
                     "For models that score baskets: the column that identifies one");
  command.add_option("--horizon", score.table.horizon, "For time series: forecast each step up to this one")
      ->check(CLI::PositiveNumber);
  command.add_option("--input-format", score.input_format, "What DATA holds; auto goes by its name")
      ->check(CLI::IsMember({"auto", "csv", "jsonl"}));
  command
      .add_option("--format", score.output_format,
                  "What to write; auto goes by the name of OUT, or else follows DATA")
      ->check(CLI::IsMember({"auto", "csv", "jsonl"}));
  add_choice(command, "--on-error", score.table.report_errors, {{"stop", false}, {"report", true}},
             "Stop at a refused row, or go on and add an _error column");
  add_data_options(command, score.encoding, score.table.decimal_comma);
  command.add_flag("--raw-text", score.table.raw_text,
                   "Don't put an apostrophe before text that a spreadsheet would run");
  command.footer("Example:\n  pmmlc score model.pmml applicants.csv --keep id -o scores.csv");
  command.callback([&score] { score.run(); });
}

void add_validate(CLI::App& app, ValidateCommand& validate, ExitStatus& status) {
  using Format = ValidateCommand::Format;
  CLI::App& command = *app.add_subcommand("validate", "Check PMML files, and say what is wrong with them");
  command.add_option("FILE", validate.files, "PMML files, plain or gzipped")->required();
  command.add_flag("--strict", validate.options.strict, "Make each departure from the standard an error");
  add_choice(command, "--format", validate.format,
             {{"text", Format::Text}, {"json", Format::Json}, {"sarif", Format::Sarif}},
             "How to print the report");
  add_choice(command, "--color", validate.color, {{"auto", std::nullopt}, {"always", true}, {"never", false}},
             "Whether to colour the text");
  command.footer(
      "Examples:\n  pmmlc validate models/*.pmml\n  pmmlc validate --strict --format sarif model.pmml > "
      "model.sarif");
  command.callback([&] { status = validate.run(); });
}

Usage describe(const CLI::App& command) {
  Usage usage{command.get_name(), command.get_description(), command.get_footer()};
  for (const CLI::Option* option : command.get_options()) {
    Usage::Option& described = usage.options.emplace_back();
    described = {.help = option->get_description(),
                 .takes_value = option->get_items_expected_max() > 0,
                 .required = option->get_required(),
                 .repeats = option->get_positional() && option->get_expected_max() > 1};
    if (option->get_positional()) described.names.push_back(option->get_name());
    for (const std::string& name : option->get_snames()) described.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) described.names.push_back("--" + name);
    // CLI11 shows a set of choices only in the name of the type, as "TEXT:{a,b}".
    const std::string type = option->get_type_name();
    if (const std::size_t open = type.find('{'); open != std::string::npos)
      described.choices = CLI::detail::split(type.substr(open + 1, type.size() - open - 2), ',');
  }
  for (const CLI::App* inner : command.get_subcommands({})) usage.commands.push_back(describe(*inner));
  return usage;
}

void add_help(CLI::App& app) {
  CLI::App& completion =
      *app.add_subcommand("completion", "Print a script that completes pmmlc's commands in a shell");
  const CLI::Option* shell =
      completion.add_option("SHELL", "The shell")->required()->check(CLI::IsMember({"bash", "zsh", "fish"}));
  completion.footer("Example:\n  source <(pmmlc completion bash)");
  completion.callback([&app, shell] {
    io::OutputFile("-").write(completion_script(describe(app), shell->as<std::string>()));
  });
  app.add_subcommand("manual", "Print the manual page")
      ->footer("Example:\n  pmmlc manual | man -l -")
      ->callback([&app] { io::OutputFile("-").write(manual_page(describe(app))); });
}

void add_inspect(CLI::App& app, InspectCommand& inspect) {
  CLI::App& command = *app.add_subcommand("inspect", "Show a model's fields, structure, engine and kernels");
  add_model_options(command, inspect.model, inspect.options);
  add_choice(command, "--format", inspect.json, {{"text", false}, {"json", true}}, "How to print it");
  command.add_flag("--ir", inspect.ir, "Also print pmmlc's IR");
  command.add_flag("--llvm", inspect.llvm, "Also print the LLVM IR that the JIT compiles");
  command.footer("Example:\n  pmmlc inspect model.pmml --ir");
  command.callback([&inspect] { inspect.run(); });
}

void add_convert(CLI::App& app, ConvertCommand& convert) {
  CLI::App& command = *app.add_subcommand("convert", "Write an XGBoost, LightGBM or PMML model as PMML");
  command.add_option("IN", convert.input, "An XGBoost .json or .ubj file, a LightGBM .txt file, or PMML")
      ->required();
  command
      .add_option("-o,--output", convert.output,
                  "The PMML file to write, whole or not at all; gzipped if it ends in .gz")
      ->required();
  command.add_option("--pmml-version", convert.options.pmml_version,
                     "The version of PMML to write, from 4.0 to 4.4.1");
  command.add_option("--verify-with", convert.options.verify_with,
                     "Embed the rows of this CSV file, and their results, as ModelVerification");
  add_data_options(command, convert.options.encoding, convert.options.decimal_comma);
  command.add_flag("--strict", convert.options.export_options.strict,
                   "XGBoost: use no vendor attribute, and so sum in doubles rather than floats");
  command.add_flag("--all-trees", convert.options.import_options.all_trees,
                   "XGBoost: keep the rounds after the best one");
  command.add_flag("--category-codes", convert.options.import_options.category_codes,
                   "Take categories as integer codes rather than by name");
  command
      .add_option("--labels", convert.options.import_options.labels,
                  "What the classes 0, 1, 2... stand for, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.footer("Example:\n  pmmlc convert model.json -o model.pmml --verify-with sample.csv");
  command.callback([&convert] { convert.run(); });
}

void add_compile(CLI::App& app, CompileCommand& compile) {
  CLI::App& command = *app.add_subcommand("compile", "Write a model as native code, with a C header");
  add_model(command, compile.model, compile.options);
  command.add_option("-o,--output", compile.output, "A shared library (.so) or an object file (.o)")
      ->required();
  command.add_option("--header", compile.header, "Where to write the header (default: beside OUT, as .h)");
  command.add_option("--name", compile.name, "The prefix of the C names (default: from OUT)");
  command.add_option("--cpu", compile.cpu, "portable, native, avx2, avx512, or a processor that LLVM knows")
      ->capture_default_str();

  command.footer("Example:\n  pmmlc compile credit.pmml -o credit.o && cc main.c credit.o -lm");
  command.callback([&compile] { compile.run(); });
}

template <class T>
void add_training_option(CLI::App& command, const trainer::OptionInfo& info, T& value) {
  const std::string help = info.kinds.empty() || info.kinds.size() > 4
                               ? info.help
                               : fmt::format("{}: {}", fmt::join(info.kinds, ", "), info.help);
  if constexpr (std::is_same_v<T, bool>) {
    command.add_flag("--" + info.name, value, help);
  } else {
    CLI::Option* option = command.add_option("--" + info.name, value, help);
    if (value != T()) option->capture_default_str();
    if (!info.choices.empty()) option->check(CLI::IsMember(info.choices));
    if (option->get_items_expected_max() > 1) option->delimiter(',')->allow_extra_args(false);
  }
}

void add_report_options(CLI::App& command, auto& settings) {
  command.add_option("--report", settings.report, "Write an HTML page with tables and plots here");
  add_choice(command, "--format", settings.json, {{"text", false}, {"json", true}},
             "How to print the summary");
  add_data_options(command, settings.data.encoding, settings.data.decimal_comma);
}

void add_train(CLI::App& app, TrainCommand& train) {
  CLI::App& command = *app.add_subcommand("train", "Fit a model to a CSV file, and write it as PMML");
  command.add_option("KIND", train.options.kind, "The kind of model")
      ->required()
      ->check(CLI::IsMember(trainer::kind_names()));
  command.add_option("DATA", train.data.path, "CSV with a header, plain or gzipped")->required();
  command.add_option("-o,--output", train.output, "The PMML file to write, whole or not at all")->required();
  add_report_options(command, train);
  for (const trainer::OptionInfo& info : trainer::option_list())
    std::visit([&](auto member) { add_training_option(command, info, train.options.*member); }, info.member);
  command.footer(
      "Lists are separated by commas.\n\nExample:\n  pmmlc train scorecard loans.csv --target default "
      "--holdout 0.3 "
      "-o card.pmml --report card.html");
  command.callback([&train] { train.run(); });
}

void add_evaluate(CLI::App& app, EvaluateCommand& evaluate) {
  CLI::App& command = *app.add_subcommand("evaluate", "Measure and compare models on labelled data");
  EvaluateOptions& options = evaluate.options;
  command.add_option("MODEL", evaluate.models, "PMML files, plain or gzipped")->required();
  command.add_option("--data", evaluate.data.path, "CSV with the models' inputs and the outcomes")
      ->required();
  command.add_option("--target", options.target, "The column of outcomes (default: each model's target)");
  command.add_option("--positive", options.positive, "The event, of two classes");
  command.add_option("--weight", options.weight, "A column of case weights");
  command.add_option("--cutoff", options.cutoff, "For the confusion table: a probability, or a score")
      ->capture_default_str();
  command
      .add_option("--power", options.power, "Of the deviance: 0 Gaussian, 1 Poisson, 2 gamma, or a Tweedie's")
      ->capture_default_str();
  command.add_option("--stability", evaluate.stability,
                     "A second CSV file, for the population stability index");
  add_report_options(command, evaluate);
  command.footer("Example:\n  pmmlc evaluate old.pmml new.pmml --data loans.csv --report comparison.html");
  command.callback([&evaluate] { evaluate.run(); });
}

/// False for wrong usage.
bool parse_and_run(CLI::App& app, int argc, char** argv) {
  // The message may quote a file's name.
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return runtime::printable(error.what()) + "\nRun with --help for more information.\n";
  });
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    if (app.exit(error, help) != 0) return false;
    io::OutputFile("-").write(help.str());
    return true;
  }
}

/// A file that we open must not take the number of a closed stream, and so receive what is meant for that.
void hold_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int run(int argc, char** argv) {
  hold_standard_streams();
  // A write past `ulimit -f` then fails as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  CLI::App app("Scores, checks, writes and trains PMML models", "pmmlc");
  app.set_version_flag("--version", "pmmlc " PMMLC_VERSION);
  app.require_subcommand(1);
  app.footer(
      "Exit status: 0 done; 1 the model or data is at fault; 2 wrong usage; 3 PMML that is not supported.");
  ScoreCommand score;
  InspectCommand inspect;
  ConvertCommand convert;
  CompileCommand compile;
  ValidateCommand validate;
  TrainCommand train;
  EvaluateCommand evaluate;
  ExitStatus status = kDone;
  add_score(app, score);
  add_validate(app, validate, status);
  add_inspect(app, inspect);
  add_convert(app, convert);
  add_compile(app, compile);
  add_train(app, train);
  add_evaluate(app, evaluate);
  add_help(app);
  try {
    return parse_and_run(app, argc, argv) ? status : kWrongUsage;
  } catch (const Error& error) {
    tell(error.what());
    if (error.kind() == Error::Kind::Invalid) return kFault;
    return error.kind() == Error::Kind::Usage ? kWrongUsage : kUnsupported;
  }
}

}  // namespace
}  // namespace pmmlc::cli

int main(int argc, char** argv) {
  try {
    return pmmlc::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "internal error, please report it: %s\n",
                 pmmlc::runtime::printable(error.what()).c_str());
  }
  return pmmlc::cli::kFault;
}

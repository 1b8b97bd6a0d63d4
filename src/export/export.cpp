#include "src/export/export.h"

#include <future>
#include <utility>

#include "src/export/document_writer.h"

namespace pmmlc {
namespace {

void write_document(const spec::Model& model, const ExportOptions& options, exporter::XmlWriter::Sink sink) {
  exporter::DocumentWriter document(model, options, std::move(sink));
  document.begin();
  std::visit([&](const auto& body) { write_body(document, body); }, model.body);
  document.finish();
}

}  // namespace

std::string to_pmml(const spec::Model& model, const ExportOptions& options) {
  std::string pmml;
  write_document(model, options, [&](const std::string& buffer) { pmml += buffer; });
  return pmml;
}

void exporter::write_file(const spec::Model& model, const ExportOptions& options, io::OutputFile& file) {
  // A stream can't take back half a document, so only a temporary file is written as we go.
  if (file.temporary_path().empty()) {
    file.write_whole(to_pmml(model, options));
    return;
  }
  std::string being_written;
  std::future<void> writing;
  write_document(model, options, [&](std::string& buffer) {
    if (writing.valid()) writing.get();
    std::swap(buffer, being_written);
    writing = std::async(std::launch::async | std::launch::deferred, [&] { file.write(being_written); });
  });
  writing.get();
  file.commit();
}

void save_pmml(const spec::Model& model, const std::filesystem::path& path, const ExportOptions& options) {
  io::OutputFile file(path.string());
  exporter::write_file(model, options, file);
}

}  // namespace pmmlc

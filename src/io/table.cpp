#include <fieldkiln/io/table.hpp>

#include <fmt/compile.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cstring>
#include <fieldkiln/runtime/error.hpp>
#include <fstream>

namespace fieldkiln::io {
namespace {

void append_row(Table& table, const std::string& line, const std::filesystem::path& file) {
    const char* at = line.data();
    const char* const end = at + line.size();
    for (auto& column : table.columns) {
        const auto [next, status] = std::from_chars(at, end, column.emplace_back());
        if (status != std::errc{}) throw InputError(fmt::format("'{}' has a damaged row: {:.60}", file.string(), line));
        at = std::min(next + 1, end);
    }
}

}  // namespace

TableWriter::TableWriter(std::filesystem::path file, const std::vector<std::string>& columns) : path_(std::move(file)) {
    open("wb");
    write(fmt::format("{}\n", fmt::join(columns, ",")));
}

TableWriter::TableWriter(std::filesystem::path file, std::uint64_t size) : path_(std::move(file)) {
    std::filesystem::resize_file(path_, size);
    open("ab");
}

void TableWriter::add_row(std::span<const double> values) {
    line_.clear();
    for (const double value : values)
        fmt::format_to(std::back_inserter(line_), FMT_COMPILE("{},"), value + 0.0);  // never -0
    line_.back() = '\n';
    write(line_);
}

void TableWriter::flush() { check(std::fflush(file_.get()) == 0); }

std::uint64_t TableWriter::sync() {
    flush();
    check(::fsync(fileno(file_.get())) == 0);
    return std::filesystem::file_size(path_);
}

void TableWriter::open(const char* mode) {
    file_ = {std::fopen(path_.c_str(), mode), [](std::FILE* file) { return std::fclose(file); }};
    check(file_ != nullptr);
}

void TableWriter::write(const std::string& line) {
    check(std::fwrite(line.data(), 1, line.size(), file_.get()) == line.size());
}

void TableWriter::check(bool succeeded) const {
    if (!succeeded) throw Error(fmt::format("cannot write '{}': {}", path_.string(), std::strerror(errno)));
}

const std::vector<double>& Table::operator[](const std::string& name) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw InputError(fmt::format("the table has no column '{}'", name));
    return columns[static_cast<std::size_t>(found - names.begin())];
}

Table read_table(const std::filesystem::path& file, std::size_t max_runs, std::size_t run_length) {
    std::ifstream input(file, std::ios::binary);
    std::string line;
    if (!std::getline(input, line)) throw InputError(fmt::format("cannot read the table '{}'", file.string()));
    Table table;
    boost::split(table.names, boost::trim_copy(line), [](char c) { return c == ','; });
    table.columns.resize(table.names.size());

    // A last line without its end is from a run that was killed, and does not count.
    const auto first_row = input.tellg();
    std::size_t rows = 0;
    while (std::getline(input, line) && !input.eof()) ++rows;
    const std::size_t runs = rows / run_length;
    const std::size_t stride = runs <= max_runs ? 1 : (runs + max_runs - 1) / max_runs;
    input.clear();
    input.seekg(first_row);
    for (std::size_t row = 0; row < runs * run_length && std::getline(input, line); ++row) {
        if (row / run_length % stride == 0 || row / run_length == runs - 1) append_row(table, line, file);
    }
    return table;
}

}  // namespace fieldkiln::io

// CSV tables of numbers: one header row, then rows in full precision.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace fieldkiln::io {

class TableWriter {
public:
    /// Starts the file anew. Column names hold no comma or quote.
    TableWriter(std::filesystem::path file, const std::vector<std::string>& columns);
    /// Goes on after the first `size` bytes of an existing table, dropping the rest.
    TableWriter(std::filesystem::path file, std::uint64_t size);

    void add_row(std::span<const double> values);
    /// Hands the rows so far to the system, so that others can read them.
    void flush();
    /// Waits until they are on disk, and returns the file's size.
    std::uint64_t sync();

private:
    void open(const char* mode);
    void write(const std::string& line);
    void check(bool succeeded) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, nullptr};
    std::string line_;
};

struct Table {
    std::vector<std::string> names;
    std::vector<std::vector<double>> columns;

    /// Throws InputError if there is no such column.
    [[nodiscard]] const std::vector<double>& operator[](const std::string& name) const;
};

/// Reads a table that TableWriter wrote. A long one is thinned evenly, in runs of `run_length` rows, to at most
/// `max_runs` of them and the last.
[[nodiscard]] Table read_table(const std::filesystem::path& file, std::size_t max_runs = SIZE_MAX,
                               std::size_t run_length = 1);

}  // namespace fieldkiln::io

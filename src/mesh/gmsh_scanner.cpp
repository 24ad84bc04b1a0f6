#include "gmsh_scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::mesh {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

std::string printable(std::string_view text) {
    std::string shown(text.substr(0, 40));
    for (char& c : shown) {
        if (c < ' ' || c > '~') c = '?';
    }
    return shown;
}

}  // namespace

Scanner::Scanner(std::string_view bytes, std::string name)
    : bytes_(bytes), name_(std::move(name)), at_(bytes.data()), last_(at_), end_(at_ + bytes.size()) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        fail("the file is in UTF-16; save it as UTF-8 or plain text");
    if (bytes.starts_with("\xEF\xBB\xBF")) at_ += 3;
}

void Scanner::fail(const std::string& problem) const {
    if (binary_) throw InputError(fmt::format("{}: byte {}: {}", name_, last_ - bytes_.data(), problem));
    const auto breaks = std::max(std::count(bytes_.data(), last_, '\n'), std::count(bytes_.data(), last_, '\r'));
    throw InputError(fmt::format("{}: line {}: {}", name_, breaks + 1, problem));
}

void Scanner::ended(std::string_view expected) const {
    fail(fmt::format("expected {}, but the file ends; it may be truncated", printable(expected)));
}

void Scanner::unexpected(std::string_view expected) const {
    if (last_ == end_) ended(expected);
    fail(fmt::format("expected {}, got '{}'", printable(expected),
                     printable({last_, std::find_if(last_, end_, ends_line)})));
}

void Scanner::skip_real(const char* what) {
    if (binary_) {
        next<double>(what);
        return;
    }
    skip_space();
    double ignored = 0;
    at_ = std::from_chars(at_, end_, ignored).ptr;
    if (at_ == last_) unexpected(what);
}

std::size_t Scanner::fitting(std::uint64_t count, std::size_t numbers_each) const {
    const std::size_t shortest_number = binary_ ? 4 : 2;
    if (count > static_cast<std::size_t>(end_ - at_) / (numbers_each * shortest_number))
        fail(fmt::format("the rest of the file is too short for {} entries; it is truncated or damaged", count));
    return count;
}

std::string_view Scanner::line() {
    skip_space();
    const char* start = at_;
    at_ = std::find_if(at_, end_, ends_line);
    while (at_ != start && is_space(at_[-1])) --at_;
    const std::string_view found(start, at_);
    end_line();
    return found;
}

void Scanner::end_line() {
    while (at_ != end_ && is_space(*at_) && !ends_line(*at_)) ++at_;
    if (at_ != end_ && !ends_line(*at_)) {
        last_ = at_;
        unexpected("the end of the line");
    }
    if (at_ != end_ && *at_ == '\r') ++at_;
    if (at_ != end_ && *at_ == '\n') ++at_;
}

void Scanner::skip_to(const std::string& marker) {
    const void* found = memmem(at_, static_cast<std::size_t>(end_ - at_), marker.data(), marker.size());
    if (found == nullptr) ended(marker);
    at_ = static_cast<const char*>(found);
}

}  // namespace fieldkiln::mesh

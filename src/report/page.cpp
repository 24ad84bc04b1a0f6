#include <fieldkiln/report/page.hpp>

#include <fmt/core.h>

namespace fieldkiln::report {
namespace {

constexpr const char* style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 1160px; margin: 1.5em auto; padding: 0 1em; }
h2 { border-bottom: 1px solid #ccc; margin-top: 1.5em; }
svg { font-size: 13px; max-width: 100%; vertical-align: top; margin: .4em .6em .4em 0; }
image { image-rendering: pixelated; }
table { border-collapse: collapse; margin: .8em 0; font-variant-numeric: tabular-nums; display: block; overflow-x: auto; }
th, td { padding: .15em .9em .15em 0; text-align: left; white-space: nowrap; border-bottom: 1px solid #eee; }
pre { background: #f6f6f6; padding: 1em; overflow-x: auto; }
.alert { background: #fff4e0; border-left: 4px solid #e69f00; padding: .5em 1em; }
)";

std::string element(std::string_view tag, const std::string& text) {
    return fmt::format("<{0}>{1}</{0}>", tag, escaped(text));
}

}  // namespace

std::string escaped(const std::string& text) {
    std::string safe;
    for (const char c : text) {
        const bool special = c == '<' || c == '>' || c == '&' || c == '"' || c == '\'';
        safe += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    }
    return safe;
}

void Page::heading(const std::string& text) { body_ += element("h2", text) + '\n'; }
void Page::paragraph(const std::string& text) { body_ += element("p", text) + '\n'; }
void Page::alert(const std::string& text) { body_ += "<p class=\"alert\">" + escaped(text) + "</p>\n"; }
void Page::listing(const std::string& text) { body_ += element("pre", text) + '\n'; }

void Page::table(const std::vector<std::string>& header, const std::vector<std::vector<std::string>>& rows) {
    body_ += "<table><tr>";
    for (const std::string& name : header) body_ += element("th", name);
    for (const auto& row : rows) {
        body_ += "</tr>\n<tr>";
        for (std::size_t i = 0; i < row.size(); ++i) body_ += element(i == 0 && header.empty() ? "th" : "td", row[i]);
    }
    body_ += "</tr></table>\n";
}

void Page::figures(const std::vector<Figure>& figures) {
    for (const Figure& figure : figures)
        body_ += std::visit([](const auto& kind) { return to_svg(kind); }, figure) + '\n';
}

std::string Page::html() const {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
        "<meta name=\"viewport\" "
        "content=\"width=device-width\">{}<style>{}</style></head>\n<body>{}\n{}</body></html>\n",
        element("title", title_), style, element("h1", title_), body_);
}

}  // namespace fieldkiln::report

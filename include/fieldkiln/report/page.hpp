#pragma once

#include <fieldkiln/report/figure.hpp>

namespace fieldkiln::report {

/// Text made safe for HTML and SVG.
[[nodiscard]] std::string escaped(const std::string& text);

/// One HTML page that needs no script and no network. All text is escaped.
class Page {
public:
    explicit Page(std::string title) : title_(std::move(title)) {}

    void heading(const std::string& text);
    void paragraph(const std::string& text);
    void alert(const std::string& text);
    void listing(const std::string& text);
    /// With an empty `header`, the first cell of each row names it.
    void table(const std::vector<std::string>& header, const std::vector<std::vector<std::string>>& rows);
    void figures(const std::vector<Figure>& figures);

    [[nodiscard]] std::string html() const;

private:
    std::string title_;
    std::string body_;
};

}  // namespace fieldkiln::report

#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace fieldkiln::io {

/// A run's folder. A list in it, fieldkiln.manifest, names the files that Fieldkiln wrote, and no other file is ever
/// replaced or removed. The list is also the lock that keeps a second run out.
class OutputFolder {
public:
    /// Changes nothing. Throws InputError if another run holds the folder.
    explicit OutputFolder(std::filesystem::path folder);
    ~OutputFolder();
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return folder_; }
    /// Whether it is absent or holds nothing.
    [[nodiscard]] bool empty() const;
    /// Whether an earlier run wrote into it.
    [[nodiscard]] bool holds_run() const noexcept { return list_ >= 0; }
    /// Throws InputError if a file of this name is there and is not ours.
    void require_available(const std::string& name) const;

    /// Creates and locks the folder if need be, and removes our files except those in `keep`.
    void begin(const std::set<std::string>& keep);
    /// Lists `name`, which may lie in a subfolder, as ours, and returns the path to write.
    [[nodiscard]] std::filesystem::path claim(const std::string& name);

private:
    void lock(int flags);
    void append_to_list(const std::string& name);

    std::filesystem::path folder_;
    int list_ = -1;
    std::set<std::string> ours_;
};

}  // namespace fieldkiln::io

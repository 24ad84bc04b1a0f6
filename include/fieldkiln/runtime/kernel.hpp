#pragma once

#include <algorithm>
#include <fieldkiln/runtime/buffer.hpp>

namespace fieldkiln::runtime {

[[nodiscard]] constexpr std::size_t ceil_div(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
[[nodiscard]] constexpr std::size_t round_up(std::size_t a, std::size_t b) { return ceil_div(a, b) * b; }

/// A one-dimensional range of fewer than 2^31 work-items, since drivers go wrong beyond that.
struct Launch {
    std::size_t groups = 1;
    std::size_t group_size = 1;
    double bytes = 0;  ///< the least traffic to device memory that does the job, for the profile
};

/// The part of Kernel that does not depend on the signature.
class UntypedKernel {
public:
    /// A parameter as the host sees it. The `size` of a struct is not checked against the device's.
    struct Parameter {
        enum class Kind { floating, integer, record };
        bool buffer;
        Kind kind;
        std::size_t size;
    };

    /// Throws if the kernel's parameters differ from `signature`, as far as the driver reports them.
    UntypedKernel(const Program& program, const std::string& name, std::span<const Parameter> signature);
    ~UntypedKernel();
    UntypedKernel(UntypedKernel&&) noexcept;
    UntypedKernel& operator=(UntypedKernel&&) noexcept;

    void set(unsigned index, const Memory& memory);
    void set(unsigned index, const void* value, std::size_t size);
    void launch(const Launch& launch);
    [[nodiscard]] std::size_t max_group() const noexcept;

private:
    struct Handle;
    std::unique_ptr<Handle> handle_;
};

/// Parameter kinds for Kernel: a buffer that is only read, and one that is written. Any other type goes by value.
template <DeviceValue T>
struct In {};
template <DeviceValue T>
struct InOut {};

namespace detail {

template <class T>
constexpr UntypedKernel::Parameter parameter(bool buffer) {
    using Kind = UntypedKernel::Parameter::Kind;
    return {buffer, std::floating_point<T> ? Kind::floating : (std::integral<T> ? Kind::integer : Kind::record),
            sizeof(T)};
}

template <class T>
struct ParameterTraits {
    static constexpr auto description = parameter<T>(false);
    template <class Argument>
    static constexpr bool accepts = DeviceValue<T> && std::same_as<std::remove_cvref_t<Argument>, T>;
};
template <class T>
struct ParameterTraits<In<T>> {
    static constexpr auto description = parameter<T>(true);
    template <class Argument>
    static constexpr bool accepts = std::same_as<std::remove_cvref_t<Argument>, Buffer<T>>;
};
template <class T>
struct ParameterTraits<InOut<T>> {
    static constexpr auto description = parameter<T>(true);
    template <class Argument>
    static constexpr bool accepts = std::same_as<Argument, Buffer<T>&>;
};

}  // namespace detail

/// A kernel with its signature. Arguments are never converted: a double where Real is float does not compile.
template <class... Parameters>
class Kernel {
public:
    Kernel(const Program& program, const std::string& name)
        : kernel_(program, name, std::vector{detail::ParameterTraits<Parameters>::description...}) {}

    /// Enqueues and returns.
    template <class... Arguments>
        requires(detail::ParameterTraits<Parameters>::template accepts<Arguments> && ...)
    void operator()(const Launch& launch, Arguments&&... arguments) {
        unsigned index = 0;
        (set(index++, arguments), ...);
        kernel_.launch(launch);
    }

    /// One work-item for each of `count` values, in as many launches as that takes. The kernel's last two parameters
    /// are `ulong first` and `ulong count`: its index is first + get_global_id(0), which may pass `count`.
    template <class... Arguments>
    void for_each(std::size_t count, double bytes_per_item, Arguments&&... arguments) {
        const std::size_t group = std::min<std::size_t>(max_group(), 256);
        const std::size_t slice = (std::size_t{1} << 30) / group * group;
        for (std::size_t first = 0; first < count; first += slice) {
            const std::size_t items = std::min(slice, count - first);
            (*this)(Launch{ceil_div(items, group), group, bytes_per_item * static_cast<double>(items)}, arguments...,
                    std::uint64_t{first}, std::uint64_t{count});
        }
    }

    /// The largest group that this kernel can run in.
    [[nodiscard]] std::size_t max_group() const noexcept { return kernel_.max_group(); }

private:
    template <class T>
    void set(unsigned index, const Buffer<T>& buffer) {
        kernel_.set(index, buffer.memory());
    }
    template <DeviceValue T>
    void set(unsigned index, const T& value) {
        kernel_.set(index, &value, sizeof(T));
    }

    UntypedKernel kernel_;
};

}  // namespace fieldkiln::runtime

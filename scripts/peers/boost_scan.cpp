// Times our scan and extract, a device copy and Boost.Compute, in turns on the same buffers.
//   boost_scan KERNEL_FOLDER ELEMENTS
// Prints the device's name, then lines of: operation, type, contender, least milliseconds by the wall clock.

#define CL_TARGET_OPENCL_VERSION 120
#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/lambda.hpp>

namespace compute = boost::compute;

namespace {

// As in bench/lib/sweep.lua for a large buffer.
constexpr size_t GROUP = 256;
constexpr size_t GROUPS = 2048;
constexpr size_t TURNS = 25;

struct Contender {
    std::string name;
    std::function<void()> run;
    std::function<bool()> is_right;
};

double time_ms(const Contender &contender, compute::command_queue &queue) {
    const auto start = std::chrono::steady_clock::now();
    contender.run();
    queue.finish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

template <typename T> class Contest {
  public:
    Contest(std::string type, std::string folder, cl_uint n)
        : type(std::move(type)), folder(std::move(folder)), n(n), values(n), x(n), out(n), totals(GROUPS) {
        // Zeros and ones: their sums are exact in every type, and half of them are selected.
        std::mt19937 random(1);
        std::generate(values.begin(), values.end(), [&] { return static_cast<T>(random() & 1); });
        compute::copy(values.begin(), values.end(), x.begin(), queue);
    }

    void scan() {
        const compute::program program = build("scan.cl");
        compute::kernel first(program, "scan_totals");
        compute::kernel second(program, "scan");
        first.set_args(totals, x, n);
        second.set_args(out, x, totals, n);
        std::vector<T> sums(n);
        std::partial_sum(values.begin(), values.end(), sums.begin());
        race("scan",
             {{"ours", [&] { sweep(first, second); }, [&] { return holds(sums); }},
              {"copy",
               [&] { queue.enqueue_copy_buffer(x.get_buffer(), out.get_buffer(), 0, 0, n * sizeof(T)); },
               [&] { return holds(values); }},
              {"boost", [&] { compute::inclusive_scan(x.begin(), x.end(), out.begin(), queue); },
               [&] { return holds(sums); }}});
    }

    // Boost.Compute has no public copy_if with a mask, so it tests the values and has less to read than ours.
    // Both bring the count to the host.
    void extract() {
        const std::vector<cl_uchar> flags(values.begin(), values.end());
        const compute::vector<cl_uchar> mask(flags.begin(), flags.end(), queue);
        const compute::vector<cl_uint> count(1);
        const compute::program program = build("mask.cl");
        compute::kernel first(program, "mask_totals");
        compute::kernel second(program, "extract");
        first.set_args(totals, mask, n);
        second.set_args(out, count, x, mask, totals, n);
        const std::vector<T> kept(static_cast<size_t>(std::count(flags.begin(), flags.end(), 1)), 1);
        cl_uint length = 0;
        const auto is_right = [&] { return std::exchange(length, 0) == kept.size() && holds(kept); };
        const auto ours = [&] {
            sweep(first, second);
            queue.enqueue_read_buffer(count.get_buffer(), 0, sizeof length, &length);
        };
        const auto theirs = [&] {
            const auto end =
                compute::copy_if(x.begin(), x.end(), out.begin(), compute::lambda::_1 != 0, queue);
            length = static_cast<cl_uint>(end - out.begin());
        };
        race("extract", {{"ours", ours, is_right}, {"boost", theirs, is_right}});
    }

  private:
    compute::program build(const std::string &file) const {
        return compute::program::build_with_source_file(folder + "/" + file, queue.get_context(),
                                                        "-cl-std=CL1.2 -I " + folder +
                                                            " -D T=" + compute::type_name<T>());
    }

    void sweep(const compute::kernel &first, const compute::kernel &second) {
        queue.enqueue_1d_range_kernel(first, 0, GROUPS * GROUP, GROUP);
        queue.enqueue_1d_range_kernel(second, 0, GROUPS * GROUP, GROUP);
    }

    bool holds(const std::vector<T> &expected) {
        std::vector<T> found(expected.size());
        queue.enqueue_read_buffer(out.get_buffer(), 0, found.size() * sizeof(T), found.data());
        return found == expected;
    }

    void race(const std::string &operation, const std::vector<Contender> &contenders) {
        for (const Contender &contender : contenders) {
            compute::fill(out.begin(), out.end(), T(7), queue);
            contender.run();
            if (!contender.is_right())
                throw std::runtime_error(operation + " of " + type + " is wrong: " + contender.name);
        }
        std::vector<double> least(contenders.size(), HUGE_VAL);
        for (size_t turn = 0; turn < TURNS; turn++) {
            for (size_t i = 0; i < contenders.size(); i++) {
                // Each is timed after itself, so that it neither pays for nor gains by what another left
                // cached.
                time_ms(contenders[i], queue);
                least[i] = std::min(least[i], time_ms(contenders[i], queue));
            }
        }
        for (size_t i = 0; i < contenders.size(); i++)
            std::cout << operation << ' ' << type << ' ' << contenders[i].name << ' ' << least[i] << '\n';
    }

    compute::command_queue queue = compute::system::default_queue();
    std::string type, folder;
    cl_uint n;
    std::vector<T> values;
    compute::vector<T> x, out, totals;
};

template <typename T> void run(const std::string &type, const std::string &folder, cl_uint n) {
    Contest<T> contest(type, folder, n);
    contest.scan();
    contest.extract();
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 3)
        throw std::runtime_error("usage: boost_scan KERNEL_FOLDER ELEMENTS");
    const auto n = static_cast<cl_uint>(std::stoul(argv[2]));
    std::cout << compute::system::default_device().name() << '\n';
    run<cl_int>("Int32", argv[1], n);
    run<cl_long>("Int64", argv[1], n);
    run<cl_float>("Float32", argv[1], n);
    return 0;
} catch (const std::exception &error) {
    std::cerr << "boost_scan: " << error.what() << '\n';
    return 2;
}

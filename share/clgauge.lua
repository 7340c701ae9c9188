---@meta
-- What a clgauge suite may call, for the Lua language server. Add this file to `workspace.library`.

---A typed scalar, vector or struct.
---@class clgauge.Scalar

---A number, a list for a vector or an array, or a table by field name for a struct.
---@alias clgauge.Value number|table|clgauge.Scalar

---An element type. As a define it is the OpenCL C name; called, it makes a typed value.
---@class clgauge.Type
---@field size integer in bytes
---@field name string such as "Float32"
---@field cl_name string such as "float"
---@field is_float boolean
---@field is_signed boolean
---@field epsilon number the gap above 1; 0 for integers
---@operator concat(string): string
---@overload fun(value: clgauge.Value): clgauge.Scalar

---@type clgauge.Type
Int8 = nil
---@type clgauge.Type
Int16 = nil
---@type clgauge.Type
Int32 = nil
---@type clgauge.Type
Int64 = nil
---@type clgauge.Type
UInt8 = nil
---@type clgauge.Type
UInt16 = nil
---@type clgauge.Type
UInt32 = nil
---@type clgauge.Type
UInt64 = nil
---@type clgauge.Type
Float16 = nil
---@type clgauge.Type
Float32 = nil
---@type clgauge.Type
Float64 = nil

---A vector type, whose values are lists. Three lanes take the room of four.
---@param type clgauge.Type
---@param lanes 2|3|4|8|16
---@return clgauge.Type
function Vector(type, lanes) end

---A struct type, laid out as OpenCL C does. Name the fields as the kernel's source does.
---@param fields { [1]: string, [2]: clgauge.Type, [3]: integer? }[] each a name, a type and, for an array, its length
---@return clgauge.Type
function Struct(fields) end

---The type of a buffer that lies in coarse-grained shared virtual memory.
---@param type clgauge.Type of its elements
---@return clgauge.Type
function SVM(type) end

---@class clgauge.ImageSettings
---@field normalized? boolean kernels see the integers as floats from 0, or -1, to 1
---@field order? "R"|"A"|"INTENSITY"|"LUMINANCE"|"RG"|"RA"|"RGBA"|"BGRA"|"ARGB"|"ABGR"|"sRGBA"|"sBGRA"

---The type of an `image1d_t`, whose count is { width }.
---@param type clgauge.Type of a channel
---@param channels 1|2|4
---@param settings? clgauge.ImageSettings
---@return clgauge.Type
function Image1D(type, channels, settings) end

---The type of an `image1d_buffer_t`, whose count is { width }.
---@param type clgauge.Type of a channel
---@param channels 1|2|4
---@param settings? clgauge.ImageSettings
---@return clgauge.Type
function ImageBuffer(type, channels, settings) end

---The type of an `image2d_t`, whose count is { width, height }.
---@param type clgauge.Type of a channel
---@param channels 1|2|4
---@param settings? clgauge.ImageSettings
---@return clgauge.Type
function Image2D(type, channels, settings) end

---The type of an `image3d_t`, whose count is { width, height, depth }.
---@param type clgauge.Type of a channel
---@param channels 1|2|4
---@param settings? clgauge.ImageSettings
---@return clgauge.Type
function Image3D(type, channels, settings) end

---The type of an `image1d_array_t`, whose count is { width, layers }.
---@param type clgauge.Type of a channel
---@param channels 1|2|4
---@param settings? clgauge.ImageSettings
---@return clgauge.Type
function Image1DArray(type, channels, settings) end

---The type of an `image2d_array_t`, whose count is { width, height, layers }.
---@param type clgauge.Type of a channel
---@param channels 1|2|4
---@param settings? clgauge.ImageSettings
---@return clgauge.Type
function Image2DArray(type, channels, settings) end

---Indexed from 0, it gives the initial values; in verify(), the final ones.
---@class clgauge.Buffer
---@field [integer] any a number, or a table for a vector or struct
---@field count integer
---@field name string
---@field type clgauge.Type
---@operator len: integer

---@class clgauge.Kernel
---@class clgauge.Pattern
---@class clgauge.Bytes
---@class clgauge.LocalMemory
---@class clgauge.Sampler
---@class clgauge.Null

---@alias clgauge.Fill clgauge.Value|clgauge.Pattern|clgauge.Bytes|fun(i: integer): clgauge.Value
---@alias clgauge.Argument clgauge.Buffer|number|clgauge.Scalar|clgauge.LocalMemory|clgauge.Bytes|clgauge.Sampler|clgauge.Null
---@alias clgauge.Axes table<string, any[]>[]

---@alias clgauge.FaultKind
---| "out-of-bounds"
---| "unwritten"
---| "wrong-value"
---| "input-modified"
---| "uninitialized"
---| "race"
---| "barrier-divergence"
---| "local-memory-size"
---| "crash"
---| "timeout"
---| "build"
---| "launch"
---| "undefined"

---@class clgauge.Declaration
---@field name string the start of each case's name
---@field axes? clgauge.Axes such as { { type = { Float32 } }, { n = { 64, 256 } } }
---@field case fun(p: table<string, any>) describes one combination of the axes
---@field repeats? integer how many times to check, for intermittent faults

---Declares cases that are checked and then timed.
---@param declaration clgauge.Declaration
function benchmark(declaration) end

---Declares cases that are checked and never timed.
---@param declaration clgauge.Declaration
function check(declaration) end

---@alias clgauge.Words (string|number|boolean|clgauge.Type)[]

---@class clgauge.Command
---@field name string the start of each row's name
---@field axes? clgauge.Axes
---@field build? string a shell line, run once in the side's root
---@field run clgauge.Words|fun(p: table<string, any>): clgauge.Words the program and its arguments

---Declares a whole OpenCL program, which is timed along with each of its kernels.
---@param declaration clgauge.Command
function command(declaration) end

---@class clgauge.KernelSettings
---@field defines? table<string, clgauge.Type|clgauge.Scalar|number|string|boolean>
---@field options? string|string[] for the OpenCL compiler
---@field link? clgauge.Source[] further sources, which are compiled one by one and linked with the kernel's
---@field without? string[] functions, types and constants to leave out of the kernel's source

---A file relative to the suite file, or OpenCL C text.
---@alias clgauge.Part string|{ source: string }
---One part, or a list of parts to join.
---@alias clgauge.Source clgauge.Part|clgauge.Part[]

---A kernel of OpenCL C source, whose folders are on the include path, or of a SPIR-V file.
---@param file clgauge.Source|{ il: string }
---@param name string
---@param settings? clgauge.KernelSettings
---@return clgauge.Kernel
function kernel(file, name, settings) end

---A file's contents.
---@param path string relative to the suite file
---@return string
function read(path) end

---Runs a shell line in the side's root, once, to make generated kernels, headers or data. Call it at the top level,
---before anything reads them.
---@param line string
function build(line) end

---A buffer that the launches must leave unchanged.
---@param name string
---@param type clgauge.Type
---@param count number|number[] a list of sizes for an image
---@param fill clgauge.Fill
---@return clgauge.Buffer
function input(name, type, count, fill) end

---A buffer whose every element the launches must write, except where expect() gives nil.
---@param name string
---@param type clgauge.Type
---@param count number|number[] a list of sizes for an image
---@return clgauge.Buffer
function output(name, type, count) end

---A buffer that the launches may change. It is restored before every sample.
---@param name string
---@param type clgauge.Type
---@param count number|number[] a list of sizes for an image
---@param fill clgauge.Fill
---@return clgauge.Buffer
function inout(name, type, count, fill) end

---A buffer with no promise before or after.
---@param name string
---@param type clgauge.Type
---@param count number|number[] a list of sizes for an image
---@return clgauge.Buffer
function scratch(name, type, count) end

---The fill 0, 1, 2, ...
---@return clgauge.Pattern
function iota() end

---A uniform fill, seeded by the case's and buffer's names. Integers include `high`; floats do not.
---@param low number
---@param high number
---@return clgauge.Pattern
function random(low, high) end

---A string's bytes, as a fill or as a struct or vector argument.
---@param text string
---@return clgauge.Bytes
function bytes(text) end

---The argument for a `local` pointer.
---@param size number in bytes
---@return clgauge.LocalMemory
function local_memory(size) end

---@class clgauge.SamplerSettings
---@field address? "none"|"clamp_to_edge"|"clamp"|"repeat"|"mirrored_repeat" "none" unless given
---@field filter? "nearest"|"linear" "nearest" unless given
---@field normalized? boolean coordinates run from 0 to 1

---The argument for a `sampler_t`.
---@param settings clgauge.SamplerSettings
---@return clgauge.Sampler
function sampler(settings) end

---Some of a buffer's elements, as an argument. An access outside them is out of bounds.
---@param buffer clgauge.Buffer
---@param first number counted from 0
---@param count number
---@return clgauge.Buffer
function slice(buffer, first, count) end

---A null pointer, as an argument.
---@type clgauge.Null
null = nil

---@class clgauge.Shape
---@field range number|number[] rounded up to a multiple of the work-group
---@field workgroup? number|number[] padded with ones; left out, the runtime picks
---@field offset? number|number[] of the global ids
---@field timed? boolean false for leading launches that prepare data

---Adds a launch. A case's launches run in order and are timed as one.
---@param kernel clgauge.Kernel
---@param shape clgauge.Shape
---@param ... clgauge.Argument
function launch(kernel, shape, ...) end

---Refills a buffer between launches.
---@param buffer clgauge.Buffer
---@param fill clgauge.Fill
function write(buffer, fill) end

---Meeting one of them is enough.
---@class clgauge.Tolerance
---@field ulp? number
---@field rel? number
---@field abs? number

---Gives a buffer's final contents. A function returns nil for "any value".
---@param buffer clgauge.Buffer
---@param values? clgauge.Fill|fun(i: integer): clgauge.Value?
---@param tolerance? clgauge.Tolerance
---@overload fun(buffer: clgauge.Buffer, tolerance: clgauge.Tolerance)
function expect(buffer, values, tolerance) end

---A promise about the whole result. An error, or false with an optional reason, is a wrong-value fault.
---@param buffer clgauge.Buffer
---@param promise fun(result: clgauge.Buffer): boolean?, string?
function verify(buffer, promise) end

---Makes the case a negative control, which passes only if this fault is found.
---@param kind clgauge.FaultKind
---@param details? { buffer?: clgauge.Buffer|string, index?: integer, count?: integer }
function expect_fault(kind, details) end

---A fault that is shown but fails nothing, where `device` matches the device or the runtime's version.
---@param kind clgauge.FaultKind
---@param details? { device?: string, reason?: string }
function known_fault(kind, details) end

---Skips the case on devices that lack an extension.
---@param needs { extension: string|string[] }
function requires(needs) end

---The runtime must report at least this much local memory for the kernel.
---@param kernel clgauge.Kernel
---@param size number in bytes
function expect_local_memory(kernel, size) end

---The work in one sample, for the GB/s and GFLOP/s columns.
---@param work { bytes?: number, flops?: number }
function throughput(work) end

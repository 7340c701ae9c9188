-- Arguments that do not suit their kernel or the device, and a few odd ones that do.
local SOURCE = [[
typedef struct { uchar tag; float3 at; short n[3]; short last; } Item;
typedef struct { int count; Item items[2]; } Pair;
typedef struct __attribute__((packed)) { uchar tag; int count; } Packed;
typedef struct { half scale; uchar bits[2]; } Block;
typedef float real;
typedef float4 quad;
kernel void items(global const Item *x) {}
kernel void item(Item x) {}
kernel void pairs(global const Pair *x) {}
kernel void packed(global const Packed *x) {}
kernel void blocks(global const Block *x) {}
kernel void reals(global const real *x) {}
kernel void vector(float4 x) {}
kernel void named_vector(quad x) {}
kernel void volume(read_only image3d_t x) {}
kernel void plane(read_only image2d_t x) {}
typedef write_only image2d_t Canvas;
kernel void canvas(Canvas x) {}
]]

local function case(name, kernel_name, argument)
  check { name = name, case = function() launch(kernel({ source = SOURCE }, kernel_name), { range = 1 }, argument()) end }
end

local function some(type, count)
  return function() return input("x", type, count or 1, 0) end
end

local function value(type)
  return function() return type(0) end
end

local TAG, AT, N, LAST = { "tag", UInt8 }, { "at", Vector(Float32, 3) }, { "n", Int16, 3 }, { "last", Int16 }
local Item = Struct { TAG, AT, N, LAST }

case("layout/right", "items", some(Item))
case("layout/half", "blocks", some(Struct { { "scale", Float16 }, { "bits", UInt8, 2 } }))
case("layout/cast", "reals", some(Item))
case("layout/alignment", "items", some(Struct { TAG, { "at", Float32, 3 }, N, LAST }))
case("layout/by_value", "item", value(Struct { TAG, N, AT, LAST }))
case("layout/length", "items", some(Struct { TAG, AT, { "n", Int16, 2 }, LAST }))
case("layout/class", "items", some(Struct { TAG, { "at", Vector(Int32, 3) }, N, LAST }))
case("layout/name", "items", some(Struct { TAG, AT, N, { "final", Int16 } }))
case("layout/forgotten", "items", some(Struct { TAG, AT, N }))
case("layout/short", "items", some(Struct { TAG, AT }))
case("layout/nested", "pairs", some(Struct { { "count", Int32 }, { "items", Struct { TAG, AT, LAST, N }, 2 } }))
case("layout/packed", "packed", some(Struct { TAG, { "count", Int32 } }))
case("layout/no_struct", "vector", value(Struct { AT }))

case("vector/right", "named_vector", value(Vector(Float32, 4)))
case("vector/integers", "vector", value(Vector(Int32, 4)))
case("vector/short", "named_vector", value(Vector(Float32, 2)))

case("image/kind", "volume", some(Image2D(Float32, 4), { 2, 2 }))
case("image/as_pointer", "reals", some(Image2D(Float32, 4), { 2, 2 }))
case("image/format", "plane", some(Image2D(Int32, 4, { order = "sRGBA" }), { 2, 2 }))
case("image/size", "plane", some(Image2D(UInt8, 4), { 2^24, 1 }))
case("image/typedef", "canvas", some(Image2D(Float32, 4), { 2, 2 }))
case("image/null", "plane", function() return null end)

case("slice/alignment", "reals", function() return slice(input("x", Float32, 64, 0), 3, 8) end)
case("slice/empty", "reals", function() return slice(input("x", Float32, 64, 0), 64, 0) end)

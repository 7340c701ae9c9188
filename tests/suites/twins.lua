-- twins(name, function(k, repaired) … end) declares NAME/faulty and NAME/repaired. k(name) is a kernel of `file`,
-- which is faults.cl unless it is given.
return function(name, describe, file)
  check {
    name = name,
    axes = { { twin = { "faulty", "repaired" } } },
    case = function(p)
      local repaired = p.twin == "repaired"
      describe(function(kernel_name)
        return kernel(file or "faults.cl", kernel_name, { defines = { REPAIRED = repaired } })
      end, repaired)
    end,
  }
end

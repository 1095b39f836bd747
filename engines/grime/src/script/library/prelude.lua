function foreach(table, visit)
    local key, value = %next(table, nil)
    while key do
        local result = visit(key, value)
        if result then return result end
        key, value = %next(table, key)
    end
end

function foreachvar(visit)
    local name, value = %nextvar(nil)
    while name do
        local result = visit(name, value)
        if result then return result end
        name, value = %nextvar(name)
    end
end

local substitute, split = gsub, rawgetglobal("  split")

-- With a function, `split` gives the text between matches at odd places and captures at even ones.
function gsub(text, pattern, replacement, most)
    if %type(replacement) ~= "function" then return %substitute(text, pattern, replacement, most) end
    local parts = %split(text, pattern, most)
    local result, index = parts[1], 2
    while index < parts.n do
        local piece = %call(replacement, parts[index])
        if %type(piece) == "string" or %type(piece) == "number" then result = result .. piece end
        result = result .. parts[index + 1]
        index = index + 2
    end
    return result, index / 2 - 1
end

rawsetglobal("  in turn", function(...)
    local index = 1
    while index < arg.n do
        arg[index]()
        index = index + 1
    end
    return arg[index]()
end)

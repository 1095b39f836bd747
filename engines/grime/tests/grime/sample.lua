local limit = 3
shapes = {"a", "b\n\"", 1.5, -2, 70000; name = "x", [3 + 4] = {}}

function classify(n, m)
    local low, high = n - 1, n + 1
    if n < 0 and not m then
        return "negative"
    elseif n == 0 or (m and m > 2) then
        local both = low .. high
        write(both, " ")
    else
        shapes.name, high = high, low
    end
    return low * (high + 2) ^ 2, -n
end

function shapes:count(...)
    local total, index = 0, 1
    while index <= arg.n and self.name do
        total = total + arg[index]
        index = index + 1
    end
    repeat
        local half = total / 2
        total = half
    until total < 1
    return total
end

local first, second = classify(limit)
write(first, " ", second, " ", classify(0), " ", classify(-1), " ", shapes:count(1, 2, 3))

--!strict
--[==[ Every form of Luau's grammar: é, 日本語 ]] ]==]
type Pair<K, V = string> = { key: K, value: V?, [number]: (a: K, ...V) -> (K, V) }
export type Mode = | "on" | "off" | typeof(math.pi)
local Grammar = { ["quoted"] = 1e-3, plain = 0x1E+1; 0b10_01, .5, [1 + 1] = 'it\'s \u{e9}' }
local text: string, count = "é\z
    ü", #[[日本]] // 2
local function first<T, U...>(list: { T }, ...: U...): (T?, number)
    for index: number, item in ipairs(list) do
        if index % 2 == 0 then continue elseif not item then break else return item, -index ^ 2 end
    end
    return nil, select("#", ...)
end
@native
function Grammar.describe(self, mode: Mode)
    repeat local done = count > 1; count += 1 until done
    while count ~= 0 do count //= 2 end
    do text ..= `{mode} \{ {`ß{ #{ 1, 2 } }`} {if count <= 1 then "a" elseif count >= 9 then "b" else "c"}` end
    for i = 10, 1, -1 do print(i, (first { i }) :: any, text:upper():rep(2), tostring "😀", self.plain) end
end
return Grammar

local Kinds = {}

Kinds.Duration = Field.Kind("Duration", Field.Number(0), {
    Parse = function(text)
        local minutes, seconds = text:match("^(%d+)m(%d+)s$")
        if not minutes then return nil, "write it like 1m30s" end
        return minutes * 60 + seconds
    end,
    Format = function(seconds) return `{seconds // 60}m{seconds % 60}s` end,
    Validate = function(seconds) return seconds <= 3600 or "an hour is the most" end,
})

return Kinds

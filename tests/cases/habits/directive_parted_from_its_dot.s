#: fails mas
#: says no space after
        .data
x:      . word 3

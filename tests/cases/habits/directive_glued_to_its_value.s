#: fails mas
        .data
x:      .word17

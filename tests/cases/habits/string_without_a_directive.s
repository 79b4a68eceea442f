#: fails mas
        .data
x:      "text"

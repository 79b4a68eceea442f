#: fails mas
        sd $f20, 8($sp)

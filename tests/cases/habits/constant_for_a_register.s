#: fails mas
#: says with li
        madd $t0, 10

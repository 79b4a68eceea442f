# Prints $a0 in hexadecimal.
        .text
        .globl  print_hex
print_hex:
        li      $v0, 34
        syscall
        jr      $ra

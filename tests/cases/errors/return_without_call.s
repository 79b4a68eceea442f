#: fails mrun
#: at return_without_call.s:8
# Nothing calls __start, so there is nowhere to return to.
        .text
        .globl  __start
__start:
        li      $v0, 0
        jr      $ra

// Calls two routines written in assembly, one of which calls back.

void print_number(int number);
int sum_of_scores(const int *numbers, int count);

// Called from routines.s.
int score(int number) {
    return number % 2 ? 3 * number : number / 2;
}

int main(void) {
    static const int numbers[] = {3, 8, 5, 20};
    for (int count = 1; count <= 4; count++) {
        print_number(sum_of_scores(numbers, count));
    }
    return 0;
}

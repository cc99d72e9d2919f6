def main() -> None:
    number = 0
    while not 1 <= number <= 10:
        number = int(input("Which table (1-10)? "))
    for factor in range(1, 4):
        print(f"{factor} x {number} = {factor * number}")


main()

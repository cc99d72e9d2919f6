# A guessing game in Finnish. The secret number is 13, and there are five guesses. After a
# wrong guess say whether it was too small or too large. A guess outside 1-20 is refused and
# is not counted. A right guess prints the number of guesses; after five wrong ones, the secret.
SALAINEN = 13
arvauksia = 0
while arvauksia < 5:
    arvaus = int(input("Arvaa luku (1-20): "))
    if not 1 <= arvaus <= 20:
        print("Luvun pitää olla väliltä 1-20.")
        continue
    arvauksia += 1
    if arvaus == SALAINEN:
        print(f"Oikein! Arvauksia yhteensä: {arvauksia}")
        break
    print("Liian pieni." if arvaus < SALAINEN else "Liian suuri.")
else:
    print(f"Hävisit. Luku oli {SALAINEN}.")

after = {"paper": "rock", "rock": "scissors", "scissors": "paper"}
computer = "paper"
a = 0
b = 0
while True:
    player = input("Your hand: ")
    if player in after:
        print("I play", computer)
        if after[player] == computer:
            a += 1
            print("You win the round.")
        elif after[computer] == player:
            b += 1
            print("I win the round.")
        else:
            print("A draw.")
        print("Score:", a, "-", b)
        computer = after[computer]
    else:
        print("That is not a hand.")
    if a == 2:
        print("You win the match!")
        break
    if b == 2:
        print("I win the match!")
        break

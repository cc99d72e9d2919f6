# Rock, paper, scissors against a computer that plays paper, rock, scissors, paper, and so on.
# After each round print its hand, the result and the score. Any other word is refused, and the
# computer's hand then stays the same. The first to win two rounds wins the match.
HANDS = ["paper", "rock", "scissors"]
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
you = me = rounds = 0
while you < 2 and me < 2:
    hand = input("Your hand: ")
    if hand not in BEATS:
        print("That is not a hand.")
        continue
    mine = HANDS[rounds % 3]
    rounds += 1
    print(f"I play {mine}.")
    if hand == mine:
        print("A draw.")
    elif BEATS[hand] == mine:
        you += 1
        print("You win the round.")
    else:
        me += 1
        print("I win the round.")
    print(f"Score: {you}-{me}")
print("You win the match!" if you == 2 else "I win the match!")

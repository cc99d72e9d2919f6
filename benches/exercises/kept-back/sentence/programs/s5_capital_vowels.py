sentence = input("Sentence: ")
lst = sentence.split()
if lst == []:
    print("Nothing to analyse.")
else:
    print("Words: " + str(len(lst)))
    amount = 0
    for i in range(len(sentence)):
        if sentence[i] in "aeiou":
            amount += 1
    print("Vowels: " + str(amount))
    longest = lst[0]
    for item in lst:
        if len(item) > len(longest):
            longest = item
    print("Longest word: " + longest)
    print("Reversed: " + " ".join(lst[::-1]))

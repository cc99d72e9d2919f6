line = input("Text: ")
if len(line) == 0:
    print("Nothing to count.")
else:
    count = 0
    longest = ""
    for word in line.split(" "):
        count += 1
        if len(word) > len(longest):
            longest = word
    vowels = 0
    letters = ""
    for character in line:
        if character in "aeiouyäöAEIOUYÄÖ":
            vowels = vowels + 1
        if character.isalpha():
            letters += character.lower()
    print("Words:", count)
    print("Vowels:", vowels)
    print("Longest:", longest)
    same = len(letters) >= 2
    for i in range(len(letters) // 2):
        if letters[i] != letters[len(letters) - 1 - i]:
            same = False
    if same:
        print("A palindrome!")

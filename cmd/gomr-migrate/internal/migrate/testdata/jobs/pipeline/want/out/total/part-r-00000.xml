<all>
  <n v='6.0'>ADA</n>
  <n v='1.7142857'>BOB</n>
  <n v='0.2857143'>FAY</n>
  <n v='-0.14285715'>FOR INPUT STRING: "X"</n>
</all>
